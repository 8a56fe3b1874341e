/* Many ZUC packets in a call, against the same packets one by one and against ipsec-mb. */
#include "tables.h"

static const char *const ALGORITHMS[] = {"128-EEA3", "128-EIA3"};
static const size_t LENS[] = {64, 1500, BENCH_MIX};
static const size_t COUNTS[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 16, 17, 18, 20, 24, 32, 33, 48, 64};
static const char *const PEERS[] = {"ipsec-mb/1", "ipsec-mb/N", "ipsec-mb/jobs", "ipsec-mb/burst"};

static const double NOISE = 0.95;

static double draw_speed(const char *name, const bench_job *job)
{
    double seconds = bench_time(bench_contender_named(name), job);

    bench_figure((double)job->total_len / seconds / 1e6, 0);
    return seconds;
}

/* Returns whether the batch loses. */
static bool draw_gain(const char *batch, const char *singly, const bench_job *job)
{
    double seconds = draw_speed(batch, job), gain = bench_time(bench_contender_named(singly), job) / seconds;

    bench_figure(gain, 2);
    return gain < NOISE;
}

static size_t draw_table(const bench_algorithm *algorithm, size_t len)
{
    size_t nlosses = 0;

    if (len == BENCH_MIX)
        bench_print("\n### %s, packets of 40, 576 and 1500 bytes (7:4:1)\n", algorithm->name);
    else
        bench_print("\n### %s, packets of %zu bytes\n", algorithm->name, len);
    bench_table(0, "Packets|library|Gain|pipeline|Gain");
    for (size_t i = 0; i < GM_COUNT(PEERS); i++)
        bench_cell("%s", PEERS[i]);
    for (size_t n = 0; n < GM_COUNT(COUNTS); n++) {
        bench_job keyed = bench_job_of(algorithm, KEYED, len, COUNTS[n]);
        bench_job one_key = bench_job_of(algorithm, PACKET, len, COUNTS[n]);

        bench_row();
        bench_cell("%zu", COUNTS[n]);
        nlosses += draw_gain("library", "library/1", &keyed);
        nlosses += draw_gain("pipeline", bench_subject->name, &one_key);
        for (size_t i = 0; i < GM_COUNT(PEERS); i++)
            draw_speed(PEERS[i], &keyed);
    }
    bench_table_end();
    return nlosses;
}

void bench_draw_batches(const bench_choice *choice)
{
    size_t nlosses = 0;

    for (size_t a = 0; a < GM_COUNT(ALGORITHMS); a++)
        for (size_t i = 0; i < GM_COUNT(LENS); i++)
            if (bench_name_chosen(choice, bench_algorithm_named(ALGORITHMS[a])) && bench_len_chosen(choice, LENS[i]))
                nlosses += draw_table(bench_algorithm_named(ALGORITHMS[a]), LENS[i]);
    bench_print(
        "\nSpeeds are MB/s. The gain is over one packet a call, to the library or to EVP. Gains under %.2f: %zu.\n",
        NOISE, nlosses);
}

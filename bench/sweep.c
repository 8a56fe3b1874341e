/* The search for cliffs: messages that take longer than a longer one. */
#include "tables.h"

enum { MAX_BLOCKS = 160, FIRST_LEN = 64 };

static const double NOISE = 1.05;

/* ZUC has no block, so it goes in steps of 16 bytes. */
static size_t block_len(const bench_algorithm *algorithm)
{
    return algorithm->unit_len == 32 || algorithm->iv_len == 32 ? 32 : 16;
}

/* Returns the number of cliffs. */
static size_t draw_row(const bench_algorithm *algorithm, bench_framing framing)
{
    double seconds[MAX_BLOCKS + 1] = {0}, worst = 0;
    size_t step = block_len(algorithm), quickest = MAX_BLOCKS, ncliffs = 0, worst_n = 0, worst_longer = 0;
    bench_job job;

    for (size_t n = 1; n <= MAX_BLOCKS; n++) {
        job = bench_job_of(algorithm, framing, n * step, 1);
        seconds[n] = bench_time(bench_subject, &job);
    }
    for (size_t n = MAX_BLOCKS - 1; n * step >= FIRST_LEN; n--) {
        double ratio = seconds[n] / seconds[quickest];

        ncliffs += ratio > NOISE;
        if (ratio > worst) {
            worst = ratio;
            worst_n = n;
            worst_longer = quickest;
        }
        if (ratio < 1)
            quickest = n;
    }
    bench_row();
    bench_cell("%s", algorithm->name);
    bench_cell("%s", bench_framing_name(job.framing));
    bench_cell("%zu", ncliffs);
    bench_figure(worst, 2);
    bench_cell("%zu in %.0f ns", worst_n, 1e9 * seconds[worst_n]);
    bench_cell("%zu in %.0f ns", worst_longer, 1e9 * seconds[worst_longer]);
    return ncliffs;
}

void bench_draw_sweep(const bench_choice *choice)
{
    size_t ncliffs = 0;

    if (choice->nlens)
        return;
    bench_table(2, "Algorithm|Call|Cliffs|Worst ratio|Blocks|Against blocks");
    for (size_t i = 0; i < bench_nalgorithms; i++)
        if (bench_name_chosen(choice, &bench_algorithms[i]))
            ncliffs += draw_row(&bench_algorithms[i], choice->framing);
    bench_table_end();
    bench_print(
        "\nCliffs on %s: %zu. A cliff is a message of %d bytes to %d blocks that takes over %.2f times as long as "
        "a longer one.\n",
        bench_subject->name, ncliffs, FIRST_LEN, MAX_BLOCKS, NOISE);
}

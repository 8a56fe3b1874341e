/* Each algorithm's speed by message size, on every back end and peer. */
#include <math.h>

#include "tables.h"

static const size_t USUAL_LENS[] = {16, 40, 64, 128, 256, 576, 1500, 4096, 8188, 9000, 16384};

/* One algorithm's jobs, shortest first. */
typedef struct {
    bench_job jobs[BENCH_MAX_CHOICES];
    size_t njobs;
} series;

typedef enum { MEGABYTES, CYCLES, RATIO } unit;

static void make_series(series *s, const bench_choice *choice, const bench_algorithm *algorithm)
{
    const size_t *lens = choice->nlens ? choice->lens : USUAL_LENS;
    size_t nlens = choice->nlens ? choice->nlens : GM_COUNT(USUAL_LENS);

    s->njobs = 0;
    for (size_t i = 0; i < nlens; i++) {
        s->jobs[s->njobs] = bench_job_of(algorithm, choice->framing, lens[i], 1);
        if (s->njobs == 0 || s->jobs[s->njobs].len > s->jobs[s->njobs - 1].len)
            s->njobs++;
    }
}

/* The interfaces for many packets have a table of their own. */
static bool takes_part(const bench_choice *choice, const bench_contender *c, const series *s)
{
    bool other_backend = c->run == bench_subject->run && !choice->one_backend;

    return (c == bench_subject || other_backend || !c->ours) && !isnan(bench_time(c, &s->jobs[0]));
}

static void draw_row(const bench_contender *c, const series *s, unit u)
{
    bench_row();
    bench_cell("%s", u == MEGABYTES ? "MB/s" : u == CYCLES ? "cycles/byte" : "ratio");
    if (u == RATIO)
        bench_cell("%s to %s", bench_subject->name, c->name);
    else
        bench_cell("%s", c->name);
    for (const bench_job *job = s->jobs; job < s->jobs + s->njobs; job++) {
        double seconds = bench_time(c, job), len = (double)job->len;

        if (u == MEGABYTES)
            bench_figure(len / seconds / 1e6, 0);
        else
            bench_figure(u == CYCLES ? seconds * bench_hertz / len : seconds / bench_time(bench_subject, job), 2);
    }
}

static void draw_speeds(const bench_choice *choice, const series *s)
{
    bench_print("\n### %s, %s\n", s->jobs[0].algorithm->name, bench_framing_name(s->jobs[0].framing));
    bench_table(2, "Unit|Contender");
    for (size_t i = 0; i < s->njobs; i++)
        bench_cell("%zu", s->jobs[i].len);
    for (unit u = MEGABYTES; u <= RATIO; u++)
        for (const bench_contender *c = bench_contenders; c < bench_contenders + bench_ncontenders; c++)
            if (takes_part(choice, c, s) && !(u == RATIO && c->ours))
                draw_row(c, s, u);
    bench_table_end();
}

/* A line fitted to all the sizes would be bent by the batches. So the cost of a byte is the slope from the longest
 * message to one of at most half its length, and the fixed cost is what the shortest takes beyond that. */
static void draw_costs(const bench_contender *c, const series *s)
{
    const bench_job *first = s->jobs, *last = s->jobs + s->njobs - 1, *middle;
    double per_byte, fixed;

    while (isnan(bench_time(c, last)))
        last--;
    for (middle = last; middle > first && 2 * middle->len > last->len;)
        middle--;
    if (middle == last)
        return;
    per_byte = (bench_time(c, last) - bench_time(c, middle)) / (double)(last->len - middle->len);
    fixed = bench_time(c, first) - per_byte * (double)first->len;
    bench_row();
    bench_cell("%s", first->algorithm->name);
    bench_cell("%s", bench_framing_name(first->framing));
    bench_cell("%s", c->name);
    bench_figure(per_byte * bench_hertz, 2);
    bench_figure(fixed * bench_hertz, 0);
    bench_figure(fixed * 1e9, 0);
}

void bench_draw_sizes(const bench_choice *choice)
{
    const bench_algorithm *end = bench_algorithms + bench_nalgorithms;
    series s;

    for (const bench_algorithm *a = bench_algorithms; a < end; a++)
        if (bench_name_chosen(choice, a)) {
            make_series(&s, choice, a);
            draw_speeds(choice, &s);
        }
    if (choice->nlens == 1)
        return;
    bench_print("\n### The cost of a byte and of a call\n");
    bench_table(3, "Algorithm|Call|Contender|Cycles/byte|Fixed cycles|Fixed ns");
    for (const bench_algorithm *a = bench_algorithms; a < end; a++) {
        make_series(&s, choice, a);
        for (const bench_contender *c = bench_contenders; c < bench_contenders + bench_ncontenders; c++)
            if (bench_name_chosen(choice, a) && takes_part(choice, c, &s))
                draw_costs(c, &s);
    }
    bench_table_end();
}

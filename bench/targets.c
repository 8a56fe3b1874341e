/* The tables of ratios: the project's speed targets, and the papers' methods beside ours. */
#include <math.h>

#include "tables.h"

/* A row for each algorithm and length. Ratios are of speed, so more is better. */
typedef struct {
    const char *const *algorithms;
    size_t lens[4];    /* a zero ends the list, unless it comes first */
    const char *rival; /* the fastest contender whose name starts so; NULL is the back end under test */
    double required, goal;
    /* Optional. */
    const char *ours; /* in place of the back end under test */
    bench_framing framing, rival_framing;
    size_t npackets;
    const char *rival_algorithm;
} comparison;

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SM4_PARALLEL "SM4-ECB", "SM4-CTR", "SM4-CBC-dec", "SM4-CFB-dec"
#define SM4_SERIAL "SM4-CBC", "SM4-CFB", "SM4-OFB"
#define SM4_XTS "SM4-XTS-GB", "SM4-XTS-IEEE"
#define UBLOCK_PARALLEL(variant) "uBlock-" variant "-ECB", "uBlock-" variant "-CTR", "uBlock-" variant "-CBC-dec"
#define UBLOCK_EACH(mode) "uBlock-128-128-" mode, "uBlock-128-256-" mode, "uBlock-256-256-" mode

/* libgcrypt 1.10 has no fast ECB or XTS, and ECB is the fastest mode of FBS-uBlock. */
#define GCRYPT_CTR(need, aim) "libgcrypt", need, aim, .rival_algorithm = "SM4-CTR", .rival_framing = STREAM
#define FBS_ECB(variant) "FBS", 1.3, 1.8, .rival_algorithm = "uBlock-" variant "-ECB"

/* clang-format off */
static const comparison TARGETS[] = {
    {NAMES(SM4_PARALLEL), {4096, 16384}, GCRYPT_CTR(2.5, 3.5)},
    {NAMES(SM4_PARALLEL), {1504}, GCRYPT_CTR(2.0, 3.0)},
    {NAMES(SM4_PARALLEL), {64, 256}, GCRYPT_CTR(1.15, 1.6)},
    {NAMES(SM4_PARALLEL, "SM4-ECB-dec", SM4_SERIAL, SM4_XTS, "SM4-GCM", "SM4-CCM"), {16}, "default", 0.9, .goal = 1.1},
    {NAMES(SM4_SERIAL), {1504, 16384}, "default", 1.0, .goal = 1.35},
    {NAMES("SM4-GCM"), {16384}, "libgcrypt", 2.2, 3.0, .framing = STREAM},
    {NAMES(SM4_XTS), {16384}, GCRYPT_CTR(2.2, 3.0)},
    {NAMES("SM4-GCM"), {1504}, "libgcrypt", 1.8, .goal = 2.5},
    {NAMES("SM4-CCM"), {1504}, "libgcrypt", 1.35, .goal = 1.8},

    {NAMES("128-EEA3", "128-EIA3"), {1500, 8188}, "ipsec-mb/1", 1.7, .goal = 2.2},
    {NAMES("128-EEA3", "128-EIA3"), {64}, "ipsec-mb/1", 1.5, .goal = 2.0},
    {NAMES("ZUC-256", "ZUC-256-MAC32", "ZUC-256-MAC64", "ZUC-256-MAC128", "256-NEA6", "256-NIA6", "256-NCA6"), {1500},
     NULL, 0.85, 0.95, .rival_algorithm = "128-EEA3"},
    {NAMES("128-EEA3"), {64, 1500}, "ipsec-mb/N", 1.3, 1.8, "library", KEYED, .npackets = 16},
    {NAMES("128-EEA3"), {64, 1500}, "ipsec-mb/N", 1.3, 1.8, "pipeline", .npackets = 16},
    {NAMES("128-EIA3"), {64, 1500}, "ipsec-mb/N", 1.4, 2.2, "library", KEYED, .npackets = 16},
    {NAMES("128-EEA3", "128-EIA3"), {BENCH_MIX}, "ipsec-mb", 1.3, NAN, "library", KEYED, .npackets = 64},

    {NAMES(UBLOCK_PARALLEL("128-128")), {16384}, FBS_ECB("128-128")},
    {NAMES(UBLOCK_PARALLEL("128-256")), {16384}, FBS_ECB("128-256")},
    {NAMES(UBLOCK_PARALLEL("256-256")), {16384}, FBS_ECB("256-256")},
    /* The same three in other terms, taking FBS-uBlock at the speed of its authors' code. */
    {NAMES(UBLOCK_PARALLEL("128-128")), {16384}, GCRYPT_CTR(2.75, NAN)},
    {NAMES(UBLOCK_PARALLEL("128-256"), UBLOCK_PARALLEL("256-256")), {16384}, GCRYPT_CTR(1.9, NAN)},
    {NAMES(UBLOCK_EACH("CBC")), {16384}, "shuffles", 1.1, .goal = 1.35},

    /* The floors of the lesser back ends. */
    {NAMES(SM4_PARALLEL), {16384}, GCRYPT_CTR(1.5, NAN), .ours = "avx2"},
    {NAMES(SM4_PARALLEL, SM4_SERIAL), {16384}, "default", 1.0, NAN, .ours = "portable"},
    {NAMES("128-EEA3"), {1500}, "ipsec-mb/1", 1.3, NAN, .ours = "portable"},

    /* CTR and CBC decryption within 5% of ECB. */
    {NAMES("SM4-CTR"), {16384}, NULL, 0.95, NAN, .rival_algorithm = "SM4-ECB"},
    {NAMES("SM4-CBC-dec"), {16384}, NULL, 0.95, NAN, .rival_algorithm = "SM4-ECB-dec"},
    {NAMES("uBlock-128-128-CTR"), {16384}, NULL, 0.95, NAN, .rival_algorithm = "uBlock-128-128-ECB"},
    {NAMES("uBlock-128-128-CBC-dec"), {16384}, NULL, 0.95, NAN, .rival_algorithm = "uBlock-128-128-ECB-dec"},
    {NAMES("uBlock-128-256-CTR"), {16384}, NULL, 0.95, NAN, .rival_algorithm = "uBlock-128-256-ECB"},
    {NAMES("uBlock-128-256-CBC-dec"), {16384}, NULL, 0.95, NAN, .rival_algorithm = "uBlock-128-256-ECB-dec"},
    {NAMES("uBlock-256-256-CTR"), {16384}, NULL, 0.95, NAN, .rival_algorithm = "uBlock-256-256-ECB"},
    {NAMES("uBlock-256-256-CBC-dec"), {16384}, NULL, 0.95, NAN, .rival_algorithm = "uBlock-256-256-ECB-dec"},

    /* An SM4 key within 1.2 times libgcrypt's time; a uBlock key and a block within 3 times the block's. */
    {NAMES("SM4-ECB"), {0}, "libgcrypt", 1 / 1.2, NAN, .framing = KEYED},
    {NAMES(UBLOCK_EACH("ECB")), {16}, NULL, 1 / 3.0, NAN, .framing = KEYED, .rival_framing = STREAM},
};

static const comparison PAPERS[] = {
    {NAMES(UBLOCK_EACH("ECB")), {16384}, .rival = "FBS-16"},
    {NAMES(UBLOCK_EACH("ECB")), {16384}, .rival = "FBS-8"},
    {NAMES(UBLOCK_EACH("CBC")), {16384}, .rival = "shuffles"},
    {NAMES("SM4-ECB"), {16384}, .rival = "gathers"},
    {NAMES("128-EEA3"), {64, 1500, 16384}, .rival = "merged-sbox"},
    {NAMES("128-EEA3"), {64, 1500, 16384}, "merged-sbox", .ours = "portable"},
};
/* clang-format on */

typedef enum { GOAL, MET, MISSED, SKIPPED, NVERDICTS } verdict;

static const char *const VERDICTS[NVERDICTS] = {"goal", "met", "MISSED", "skipped"};

static const bench_contender *fastest(const char *prefix, const bench_job *job)
{
    const bench_contender *best = NULL;

    for (const bench_contender *c = bench_contenders; c < bench_contenders + bench_ncontenders; c++)
        if (strncmp(c->name, prefix, strlen(prefix)) == 0 && !isnan(bench_time(c, job)) &&
            (!best || bench_time(c, job) < bench_time(best, job)))
            best = c;
    return best;
}

static void draw_work(const bench_job *job)
{
    bench_cell("%s", job->algorithm->name);
    bench_cell("%s", bench_framing_name(job->framing));
    if (job->len == BENCH_MIX)
        bench_cell("%zu x 7:4:1 mix", job->npackets);
    else if (job->npackets > 1)
        bench_cell("%zu x %zu", job->npackets, job->len);
    else
        bench_cell("%zu", job->len);
}

/* A key's set-up is better told by its time. */
static void draw_speed(const bench_job *job, double seconds)
{
    if (job->framing == KEYED && job->npackets == 1 && !isnan(seconds))
        bench_cell("%.0f ns", 1e9 * seconds);
    else
        bench_figure((double)job->total_len / seconds / 1e6, 0);
}

static verdict draw_row(const comparison *c, const bench_job *job)
{
    bench_job theirs = bench_job_of(c->rival_algorithm ? bench_algorithm_named(c->rival_algorithm) : job->algorithm,
                                    c->rival_framing ? c->rival_framing : job->framing, job->len, job->npackets);
    const bench_contender *rival = c->rival ? fastest(c->rival, &theirs) : bench_subject;
    const char *ours = c->ours ? c->ours : bench_subject->name;
    const char *other_call = c->rival_framing ? bench_framing_name(c->rival_framing) : "";
    double our_time = bench_time(bench_contender_named(ours), job), their_time = bench_time(rival, &theirs);
    double ratio = their_time / our_time;
    verdict v = isnan(ratio) ? SKIPPED : ratio >= c->goal ? GOAL : ratio >= c->required ? MET : MISSED;

    bench_row();
    draw_work(job);
    bench_cell("%s", ours);
    bench_cell("%s %s", rival ? rival->name : c->rival, c->rival_algorithm ? c->rival_algorithm : other_call);
    draw_speed(job, our_time);
    draw_speed(job, their_time);
    bench_figure(floor(100 * ratio) / 100, 2); /* rounding up could show a miss as a pass */
    if (c->required > 0) {
        bench_figure(c->required, 2);
        bench_figure(c->goal, 2);
        bench_cell("%s", VERDICTS[v]);
    } else {
        bench_figure(our_time * bench_hertz / (double)job->total_len, 2);
        bench_figure(their_time * bench_hertz / (double)job->total_len, 2);
    }
    return v;
}

static void draw_rows(const bench_choice *choice, const comparison *c, size_t counts[NVERDICTS])
{
    for (const char *const *name = c->algorithms; *name; name++)
        for (size_t i = 0; i == 0 || c->lens[i]; i++) {
            bench_job job =
                bench_job_of(bench_algorithm_named(*name), c->framing, c->lens[i], c->npackets ? c->npackets : 1);

            if (bench_name_chosen(choice, job.algorithm) && bench_len_chosen(choice, c->lens[i]))
                counts[draw_row(c, &job)]++;
        }
}

void bench_draw_targets(const bench_choice *choice)
{
    size_t counts[NVERDICTS] = {0};

    bench_table(5, "Algorithm|Call|Bytes|Ours|Against|Our MB/s|Their MB/s|Ratio|Required|Goal|Verdict");
    for (size_t i = 0; i < GM_COUNT(TARGETS); i++)
        draw_rows(choice, &TARGETS[i], counts);
    bench_table_end();
    bench_print("\nRequired ratios: %zu met (%zu of them at the goal), %zu missed, %zu skipped.\n",
                counts[GOAL] + counts[MET], counts[GOAL], counts[MISSED], counts[SKIPPED]);
}

void bench_draw_papers(const bench_choice *choice)
{
    size_t counts[NVERDICTS] = {0};

    bench_table(5, "Algorithm|Call|Bytes|Ours|Method|Our MB/s|Its MB/s|Ratio|Our cycles/byte|Its cycles/byte");
    for (size_t i = 0; i < GM_COUNT(PAPERS); i++)
        draw_rows(choice, &PAPERS[i], counts);
    bench_table_end();
}

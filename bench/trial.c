/*
 * On a shared machine a timing can only be too long, so each trial keeps the best of many short samples. The trials
 * take turns throughout, so that a busy spell or a change of clock speed falls on all alike.
 */
#include "trial.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "report.h"

enum { CHECKED_CALLS = 3, SAMPLES_PER_TURN = 2, TURNS_PER_STATE = 16, MAX_TURNS = 2000, ADDITIONS = 1 << 16 };

static const double SAMPLE_SECONDS = 20e-6;
static const uint32_t FNV_BASIS = 2166136261;

typedef struct trial {
    struct trial *next;
    const bench_contender *contender;
    void *state;
    size_t call, calls_per_sample;
    double best;
    uint32_t digest; /* of the reference's first calls */
    bench_job job;
} trial;

double bench_hertz;

static trial *trials, **trials_end = &trials;
static size_t ntrials;
static double clock_cost;

static _Noreturn void fail(const bench_contender *contender, const bench_job *job, const char *how)
{
    bench_die("%s %s: %s, %s, %zu bytes in %zu packets", contender->name, how, job->algorithm->name,
              bench_framing_name(job->framing), job->total_len, job->npackets);
}

static uint32_t digest_call(uint32_t digest, const bench_contender *contender, void *state, const bench_job *job,
                            size_t call)
{
    size_t last = job->npackets - 1;

    memset(bench_out, 0, job->at[last] + job->lens[last] + job->algorithm->tag_len);
    if (!contender->run(state, job, call))
        fail(contender, job, "failed");
    return bench_digest(digest, job);
}

/* A job that only sets a key shows its result in the block that follows. */
static uint32_t digest_first_calls(const bench_contender *contender, void *state, const bench_job *job)
{
    bench_job block = bench_job_of(job->algorithm, STREAM, 1, 1);
    uint32_t digest = FNV_BASIS;

    for (size_t call = 0; call < CHECKED_CALLS; call++) {
        digest = digest_call(digest, contender, state, job, call);
        if (job->len == 0)
            digest = digest_call(digest, contender, state, &block, call);
    }
    return digest;
}

/* The reference must itself give the known answer. */
static uint32_t expected_digest(const bench_job *job)
{
    const bench_contender *reference = bench_reference;
    bench_job known = bench_known_job(job->algorithm);
    void *state = reference->open(reference, &known);
    uint32_t digest;

    if (digest_call(FNV_BASIS, reference, state, &known, 0) != job->algorithm->known_digest)
        fail(reference, &known, "misses the known answer");
    reference->close(state);

    state = reference->open(reference, job);
    digest = digest_first_calls(reference, state, job);
    reference->close(state);
    return digest;
}

static void check(const trial *t)
{
    if (!t->state || digest_first_calls(t->contender, t->state, &t->job) != t->digest)
        fail(t->contender, &t->job, "disagrees with the portable back end");
}

/* A state at an unlucky address can be a tenth slower for as long as it stays there. */
static void move_state(trial *t)
{
    void *old = t->state;

    t->state = t->contender->open(t->contender, &t->job);
    t->contender->close(old);
    check(t);
}

double bench_time(const bench_contender *contender, const bench_job *job)
{
    void *state;
    trial *t;

    for (t = trials; t; t = t->next)
        if (t->contender == contender && t->job.algorithm == job->algorithm && t->job.framing == job->framing &&
            t->job.len == job->len && t->job.npackets == job->npackets)
            return t->best;
    state = contender ? contender->open(contender, job) : NULL;
    if (!state)
        return NAN;
    t = *trials_end = bench_allocate(sizeof *t);
    *t = (trial){NULL, contender, state, CHECKED_CALLS, 1, INFINITY, expected_digest(job), *job};
    trials_end = &t->next;
    ntrials++;
    check(t);
    return t->best;
}

size_t bench_count_trials(void)
{
    return ntrials;
}

static double now(clockid_t clock)
{
    struct timespec t;

    clock_gettime(clock, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

/* The seconds that a call takes. A hypervisor reports stolen time late, and the thread's clock then loses it from the
 * wrong sample, so one that is much shorter than its time on the wall counts as that. */
static double sample(trial *t, size_t ncalls)
{
    double thread = now(CLOCK_THREAD_CPUTIME_ID), wall = now(CLOCK_MONOTONIC);
    bool ok = true;

    for (size_t i = 0; i < ncalls; i++)
        ok &= t->contender->run(t->state, &t->job, t->call++);
    wall = now(CLOCK_MONOTONIC) - wall;
    thread = now(CLOCK_THREAD_CPUTIME_ID) - thread;
    if (!ok)
        fail(t->contender, &t->job, "failed");
    return ncalls ? (thread < wall ? wall : thread - clock_cost) / (double)ncalls : fmax(thread, wall);
}

/* The first sample of a turn brings the trial back into the caches. Samples grow until they last long enough. */
static void take_turn(trial *t)
{
    for (size_t i = 0; i < SAMPLES_PER_TURN; i++) {
        double seconds = sample(t, t->calls_per_sample);

        while (seconds * (double)t->calls_per_sample < SAMPLE_SECONDS) {
            t->calls_per_sample += t->calls_per_sample / 4 + 1;
            seconds = sample(t, t->calls_per_sample);
        }
        t->best = fmin(t->best, seconds);
    }
}

/* Dependent additions take a cycle each, and need no cycle counter. */
static bool add(void *state, const bench_job *job, size_t call)
{
    uint32_t sum = (uint32_t)call, term = gm_pin32(1);

    (void)state;
    (void)job;
    for (size_t done = 0; done < ADDITIONS; done += 32)
        GM_UNROLLED (i, 32) {
            sum += term;
            GM_ORDERED_BARRIER("+r", sum);
        }
    return true;
}

size_t bench_run_trials(const char *table, double seconds)
{
    static const bench_contender adder = {.name = "the clock", .run = add};
    trial clock = {.contender = &adder, .calls_per_sample = 1, .best = INFINITY};
    double start = now(CLOCK_MONOTONIC), done = 0;
    size_t nturns = 0;

    clock_cost = INFINITY;
    for (size_t i = 0; i < MAX_TURNS; i++)
        clock_cost = fmin(clock_cost, sample(&clock, 0));
    while (done < 1) {
        bench_progress(table, done);
        take_turn(&clock);
        for (trial *t = trials; t; t = t->next) {
            if (nturns % TURNS_PER_STATE == TURNS_PER_STATE - 1)
                move_state(t);
            take_turn(t);
        }
        done = fmax((now(CLOCK_MONOTONIC) - start) / seconds, (double)++nturns / MAX_TURNS);
    }
    bench_progress(table, 1);
    bench_hertz = ADDITIONS / clock.best;
    return nturns * SAMPLES_PER_TURN;
}

void bench_write_csv_heading(FILE *csv)
{
    fputs("table,algorithm,contender,ours,framing,packets,bytes,ns,cycles,mb_per_s,cycles_per_byte,cpu\n", csv);
}

void bench_write_csv(FILE *csv, const char *table, const char *cpu)
{
    for (const trial *t = trials; t; t = t->next) {
        double len = (double)t->job.total_len, cycles = t->best * bench_hertz;

        fprintf(csv, "%s,%s,%s,%d,%s,%zu,%zu,%.1f,%.0f,%.1f,%.3f,\"%s\"\n", table, t->job.algorithm->name,
                t->contender->name, t->contender->ours, bench_framing_name(t->job.framing), t->job.npackets,
                t->job.total_len, 1e9 * t->best, cycles, len / t->best / 1e6, len > 0 ? cycles / len : NAN, cpu);
    }
}

void bench_forget_trials(void)
{
    while (trials) {
        trial *t = trials;

        trials = t->next;
        t->contender->close(t->state);
        free(t);
    }
    trials_end = &trials;
    ntrials = 0;
}

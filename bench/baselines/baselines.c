/* The papers' methods as contenders. They are called directly, without the cost of EVP. */
#include "baselines.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "contender.h"
#include "report.h"

typedef struct {
    const char *name, *algorithms, *description;
    const baseline *code;
} method;

typedef struct {
    const baseline *code;
    void *state;
} session;

static const method METHODS[] = {
#ifdef __x86_64__
    {"FBS-16", "uBlock-*-ECB", "FBS-uBlock of Gong et al., bitsliced in 16 registers", &baseline_fbs16},
    {"FBS-8", "uBlock-*-ECB", "FBS-uBlock of Gong et al., bitsliced in 8 registers", &baseline_fbs8},
    {"shuffles", "uBlock-*-CBC", "the uBlock designers' method, one block at a time", &baseline_shuffles},
    {"gathers", "SM4-ECB", "SM4 by AVX2 gathers, after Lang et al. (not constant-time)", &baseline_gathers},
#endif
    {"merged-sbox", "128-EEA3", "ZUC with delayed reduction and a 16-bit S-box, after Zhang et al. (not constant-time)",
     &baseline_merged_sbox},
};

static void *open_session(const bench_contender *self, const bench_job *job)
{
    const bench_algorithm *algorithm = job->algorithm;
    const method *m = self->detail;
    session *s;

    if (fnmatch(m->algorithms, algorithm->name, 0) != 0 || job->framing == KEYED || job->npackets > 1)
        return NULL;
    s = bench_allocate(sizeof *s);
    *s = (session){m->code, bench_allocate(m->code->state_size)};
    s->code->set_key(s->state, bench_keys(job, 0)[0], algorithm->key_len, algorithm->unit_len);
    if (s->code->set_iv)
        s->code->set_iv(s->state, bench_ivs(job, 0)[0]);
    return s;
}

/* A short batch costs a whole one. The buffers have room for it, so the method is spared the copying. */
static bool run(void *state, const bench_job *job, size_t call)
{
    session *s = state;

    if (job->framing == PACKET && s->code->set_iv)
        s->code->set_iv(s->state, bench_ivs(job, call)[0]);
    s->code->run(s->state, bench_out, bench_in, (job->len + s->code->batch_len - 1) & -s->code->batch_len);
    return true;
}

static void close_session(void *state)
{
    free(((session *)state)->state);
    free(state);
}

void bench_enter_baselines(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2")) {
        bench_print("- the papers' methods: skipped, since they are built for AVX2 and BMI2\n");
        return;
    }
#endif
    for (const method *m = METHODS; m < METHODS + GM_COUNT(METHODS); m++) {
        bench_print("- %s: %s\n", m->name, m->description);
        bench_enter((bench_contender){m->name, open_session, run, close_session, (void *)m, false});
    }
}

/* intel-ipsec-mb's ZUC as four contenders, one for each interface. They get ready-made IVs and skip its checks. */
#include <stdlib.h>

#define NO_COMPAT_IMB_API_053 /* its old names, such as CBC */
#include <intel-ipsec-mb.h>

#include "contender.h"
#include "report.h"

enum { MAX_LEN = 8188 };

typedef struct {
    const void *ins[BENCH_MAX_PACKETS];
    void *outs[BENCH_MAX_PACKETS];
    uint32_t *tags[BENCH_MAX_PACKETS], nbits[BENCH_MAX_PACKETS];
} buffers;

static IMB_MGR *manager;

/* Jobs serve the 2018 ZUC-256 as well. */
static void *open_jobs(const bench_contender *self, const bench_job *job)
{
    buffers *b;

    (void)self;
    if (!job->algorithm->zuc || job->algorithm->zuc > GMACCEL_ZUC_256_MAC || job->lens[0] > MAX_LEN)
        return NULL;
    b = bench_allocate(sizeof *b);
    for (size_t i = 0; i < job->npackets; i++) {
        b->ins[i] = bench_in + job->at[i];
        b->tags[i] = b->outs[i] = bench_out + job->at[i];
        b->nbits[i] = 8 * job->lens[i];
    }
    return b;
}

static void *open_burst(const bench_contender *self, const bench_job *job)
{
    return job->npackets > 1 ? open_jobs(self, job) : NULL;
}

static void *open_one(const bench_contender *self, const bench_job *job)
{
    return job->algorithm->key_len == 16 ? open_jobs(self, job) : NULL;
}

static void *open_n(const bench_contender *self, const bench_job *job)
{
    return job->npackets > 1 ? open_one(self, job) : NULL;
}

static bool run_one(void *state, const bench_job *job, size_t call)
{
    const uint8_t *const *keys = bench_keys(job, call), *const *ivs = bench_ivs(job, call);
    buffers *b = state;

    for (size_t i = 0; i < job->npackets; i++)
        if (job->algorithm->mode == ZUC_MAC)
            IMB_ZUC_EIA3_1_BUFFER(manager, keys[i], ivs[i], b->ins[i], b->nbits[i], b->tags[i]);
        else
            IMB_ZUC_EEA3_1_BUFFER(manager, keys[i], ivs[i], b->ins[i], b->outs[i], job->lens[i]);
    return true;
}

static bool run_n(void *state, const bench_job *job, size_t call)
{
    const void *const *keys = (const void *const *)bench_keys(job, call);
    const void *const *ivs = (const void *const *)bench_ivs(job, call);
    buffers *b = state;

    if (job->algorithm->mode == ZUC_MAC)
        IMB_ZUC_EIA3_N_BUFFER(manager, keys, ivs, b->ins, b->nbits, b->tags, (uint32_t)job->npackets);
    else
        IMB_ZUC_EEA3_N_BUFFER(manager, keys, ivs, b->ins, b->outs, job->lens, (uint32_t)job->npackets);
    return true;
}

static void describe(IMB_JOB *j, const bench_job *job, size_t i, const uint8_t *key, const uint8_t *iv)
{
    const bench_algorithm *algorithm = job->algorithm;
    bool wide = algorithm->key_len == 32;

    j->src = bench_in + job->at[i];
    j->cipher_direction = IMB_DIR_ENCRYPT;
    if (algorithm->mode == ZUC_MAC) {
        j->chain_order = IMB_ORDER_HASH_CIPHER;
        j->cipher_mode = IMB_CIPHER_NULL;
        j->hash_alg = wide ? IMB_AUTH_ZUC256_EIA3_BITLEN : IMB_AUTH_ZUC_EIA3_BITLEN;
        j->u.ZUC_EIA3._key = key;
        j->u.ZUC_EIA3._iv = wide ? NULL : iv;
        j->u.ZUC_EIA3._iv23 = wide ? iv : NULL;
        j->hash_start_src_offset_in_bytes = 0;
        j->msg_len_to_hash_in_bits = 8 * (uint64_t)job->lens[i];
        j->auth_tag_output = bench_out + job->at[i];
        j->auth_tag_output_len_in_bytes = algorithm->tag_len;
    } else {
        j->chain_order = IMB_ORDER_CIPHER_HASH;
        j->cipher_mode = IMB_CIPHER_ZUC_EEA3;
        j->hash_alg = IMB_AUTH_NULL;
        j->enc_keys = key;
        j->key_len_in_bytes = algorithm->key_len;
        j->iv = iv;
        j->iv_len_in_bytes = wide ? algorithm->iv_len : 16;
        j->cipher_start_src_offset_in_bytes = 0;
        j->msg_len_to_cipher_in_bytes = job->lens[i];
        j->dst = bench_out + job->at[i];
    }
}

/* Bursts end this way too: IMB_FLUSH_BURST miscounts the queue when its ring has wrapped. */
static size_t flush(void)
{
    size_t ndone = 0;

    while (IMB_FLUSH_JOB(manager))
        ndone++;
    return ndone;
}

static bool run_jobs(void *state, const bench_job *job, size_t call)
{
    const uint8_t *const *keys = bench_keys(job, call), *const *ivs = bench_ivs(job, call);
    size_t ndone = 0;

    (void)state;
    for (size_t i = 0; i < job->npackets; i++) {
        describe(IMB_GET_NEXT_JOB(manager), job, i, keys[i], ivs[i]);
        ndone += IMB_SUBMIT_JOB_NOCHECK(manager) != NULL;
    }
    return ndone + flush() == job->npackets;
}

static bool run_burst(void *state, const bench_job *job, size_t call)
{
    const uint8_t *const *keys = bench_keys(job, call), *const *ivs = bench_ivs(job, call);
    uint32_t n = (uint32_t)job->npackets, ndone;
    IMB_JOB *jobs[BENCH_MAX_PACKETS];

    (void)state;
    if (IMB_GET_NEXT_BURST(manager, n, jobs) != n)
        return false;
    for (size_t i = 0; i < n; i++)
        describe(jobs[i], job, i, keys[i], ivs[i]);
    ndone = IMB_SUBMIT_BURST_NOCHECK(manager, n, jobs);
    return ndone + flush() == n;
}

void bench_enter_ipsec_mb(void)
{
    static const char *const ARCHITECTURES[] = {"no", "non-AES-NI", "SSE", "AVX", "AVX2", "AVX-512"};
    IMB_ARCH arch = IMB_ARCH_NONE;

    manager = alloc_mb_mgr(0);
    if (manager)
        init_mb_mgr_auto(manager, &arch);
    if (!manager || imb_get_errno(manager) || (size_t)arch >= GM_COUNT(ARCHITECTURES)) {
        bench_print("- ipsec-mb: skipped, since it does not start on this CPU\n");
        return;
    }
    bench_print("- ipsec-mb: %s, %s code; /1 and /N are its one-buffer and N-buffer calls\n", imb_get_version_str(),
                ARCHITECTURES[arch]);
    bench_enter((bench_contender){"ipsec-mb/1", open_one, run_one, free, NULL, false});
    bench_enter((bench_contender){"ipsec-mb/N", open_n, run_n, free, NULL, false});
    bench_enter((bench_contender){"ipsec-mb/jobs", open_jobs, run_jobs, free, NULL, false});
    bench_enter((bench_contender){"ipsec-mb/burst", open_burst, run_burst, free, NULL, false});
}

/* libgmaccel as a contender. */
#include <stdlib.h>

#include "contender.h"
#include "report.h"

static void *open_packets(const bench_contender *self, const bench_job *job)
{
    const bench_algorithm *algorithm = job->algorithm;
    gmaccel_packet *packets;

    (void)self;
    if (algorithm->mode != ZUC_CIPHER && algorithm->mode != ZUC_MAC)
        return NULL;
    packets = bench_allocate(job->npackets * sizeof *packets);
    for (size_t i = 0; i < job->npackets; i++)
        packets[i] = (gmaccel_packet){.key_len = algorithm->key_len,
                                      .iv_len = algorithm->iv_len,
                                      .in = bench_in + job->at[i],
                                      .out = bench_out + job->at[i],
                                      .nbits = 8 * (uint64_t)job->lens[i]};
    return packets;
}

static bool run_in_groups(gmaccel_packet *packets, const bench_job *job, size_t call, size_t group)
{
    const uint8_t *const *keys = bench_keys(job, call), *const *ivs = bench_ivs(job, call);

    for (size_t i = 0; i < job->npackets; i++) {
        packets[i].key = keys[i];
        packets[i].iv = ivs[i];
    }
    for (size_t i = 0; i < job->npackets; i += group)
        if (gmaccel_zuc(job->algorithm->zuc, job->algorithm->tag_len, packets + i, group, NULL) != GMACCEL_OK)
            return false;
    return true;
}

static bool run_together(void *packets, const bench_job *job, size_t call)
{
    return run_in_groups(packets, job, call, job->npackets);
}

static bool run_singly(void *packets, const bench_job *job, size_t call)
{
    return run_in_groups(packets, job, call, 1);
}

void bench_enter_library(const char *backend)
{
    setenv("GMACCEL_BACKEND", backend, 1);
    bench_print("- library: libgmaccel, %s; library/1 passes it one packet a call\n", gmaccel_backend());
    bench_enter((bench_contender){"library", open_packets, run_together, free, NULL, true});
    bench_enter((bench_contender){"library/1", open_packets, run_singly, free, NULL, true});
}

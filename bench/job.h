/* What is measured: an algorithm, the way it is called, and the data. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include "bytes.h"
#include "gmaccel.h"

enum { BENCH_MAX_LEN = 65536, BENCH_MAX_PACKETS = 64, BENCH_AAD_LEN = 13 };

/* As a length: packets of 40, 576 and 1500 bytes in the proportion 7:4:1, shuffled. */
enum { BENCH_MIX = BENCH_MAX_LEN + 1 };

typedef enum { ECB, CBC, CTR, CFB, OFB, XTS_GB, XTS_IEEE, GCM, CCM, ZUC_CIPHER, ZUC_AEAD, ZUC_MAC } bench_mode;

typedef struct {
    const char *name, *evp_name;
    bench_mode mode;
    bool decrypt;
    uint8_t key_len, iv_len, tag_len;
    uint8_t unit_len;      /* lengths are multiples of this */
    gmaccel_algorithm zuc; /* zero for a block cipher */
    uint32_t known_digest; /* see bench_known_job() */
} bench_algorithm;

extern const bench_algorithm bench_algorithms[];
extern const size_t bench_nalgorithms;

typedef enum {
    USUAL,  /* STREAM for the plain block modes, else PACKET */
    STREAM, /* a call continues the message of the last */
    PACKET, /* each packet has a new IV and is finished, with its tag. An AEAD has BENCH_AAD_LEN bytes of header */
    KEYED,  /* each packet has a new key too. With no bytes, only the key is set */
} bench_framing;

/* One call's work. Packet i is read from bench_in + at[i]; its output, then its tag, go to bench_out + at[i]. */
typedef struct {
    const bench_algorithm *algorithm;
    bench_framing framing;
    size_t len, npackets, total_len;
    uint32_t lens[BENCH_MAX_PACKETS], at[BENCH_MAX_PACKETS];
} bench_job;

extern const uint8_t *const bench_in;
extern uint8_t *const bench_out;

/* Fills the input, the keys and the IVs, the same in every run. */
void bench_make_data(void);

const bench_algorithm *bench_algorithm_named(const char *name);
const char *bench_framing_name(bench_framing framing);
size_t bench_round_up(size_t len, size_t unit_len);

/* Rounds len up to the algorithm's unit. */
bench_job bench_job_of(const bench_algorithm *algorithm, bench_framing framing, size_t len, size_t npackets);

/* The job whose first call must give the algorithm's known_digest, which an implementation that shares nothing with
 * gmaccel computed. */
bench_job bench_known_job(const bench_algorithm *algorithm);

/* A key and an IV for each packet of a call. A stream has those of call 0. */
const uint8_t *const *bench_keys(const bench_job *job, size_t call);
const uint8_t *const *bench_ivs(const bench_job *job, size_t call);

/* Continues an FNV-1a hash over what the job wrote. */
uint32_t bench_digest(uint32_t digest, const bench_job *job);

#endif

/* Published methods, written from their papers for comparison. They are never part of the provider. */
#ifndef BENCH_BASELINES_H
#define BENCH_BASELINES_H

#include "bytes.h"

typedef struct {
    size_t state_size; /* zeroed, and aligned to a cache line */
    size_t batch_len;  /* a power of two, of which run() takes multiples */
    void (*set_key)(void *state, const uint8_t *key, size_t key_len, size_t block_len);
    void (*set_iv)(void *state, const uint8_t *iv); /* NULL in ECB */
    void (*run)(void *state, uint8_t *out, const uint8_t *in, size_t len);
} baseline;

extern const baseline baseline_fbs16, baseline_fbs8, baseline_shuffles, baseline_gathers, baseline_merged_sbox;

/* uBlock's round keys with a nibble to a byte, the high one first. Returns the number of rounds. */
size_t baseline_ublock_keys(uint8_t rk[][64], const uint8_t *key, size_t key_len, size_t block_len);

#endif

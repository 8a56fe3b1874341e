/* The row of a vector ZUC kernel, and its share of the MACs. */
#ifndef GM_ZUC_VECTOR_H
#define GM_ZUC_VECTOR_H

#include "zuc/zuc_lanes.h"
#include "zuc/zuc_serial.h"

/*
 * Put message bit i at bit i of a 64-bit m, and let k0 and k1 be the next two big-endian words of keystream. The sum of
 * the 64-bit windows that start at m's set bits is then the low half of the carry-less product m * k0 plus the high
 * half of m * k1. The products are summed whole, and their halves are picked once at the end.
 *
 * A lane has two message words, so it wants m0 * k0 ^ m1 * k1 and m0 * k1 ^ m1 * k2. That is a Toeplitz matrix, and
 * takes three products: (m0 ^ m1) * k1, shared, with m0 * (k0 ^ k1) and m1 * (k1 ^ k2).
 */
GM_INLINE void hash_windows(uint64_t sum[2], size_t nsums, const uint8_t *message, const uint8_t *keystream, size_t len)
{
    vec shared = {0}, products[3] = {{0}};

    for (size_t i = 0; i * VEC_LEN < len; i++) {
        vec m = vec_map(batch_load(message, len, i), &ZUC_REVERSE_BITS), k[3];

        GM_UNROLLED (word, nsums + 1)
            k[word] = vec_pick(batch_load(keystream + 8 * word, len, i), IOTA ^ 7);
        shared ^= vec_clmul_low(m ^ vec_pick(m, IOTA ^ 8), k[1]);
        products[0] ^= vec_clmul_low(m, k[0] ^ k[1]);
        products[1] ^= vec_clmul_high(m, k[0] ^ k[1]);
        if (nsums == 2)
            products[2] = vec_xor3(products[2], vec_clmul_low(m, k[2]), vec_clmul_high(m, k[2]));
    }
    products[0] ^= shared;
    products[1] ^= shared;
    GM_UNROLLED (word, nsums)
        sum[word] ^= ((v128_u64)vec_fold(products[word]))[0] ^ ((v128_u64)vec_fold(products[word + 1]))[1];
}

static void zuc_hash(uint64_t sum[2], bool wide, const uint8_t *message, const uint8_t *keystream, size_t len)
{
    if (wide)
        hash_windows(sum, 2, message, keystream, len);
    else
        hash_windows(sum, 1, message, keystream, len);
}

#define ZUC_ROW(name)                                                               \
    {                                                                               \
        .backend = (name), .constant_time = true, .run = zuc_run, .hash = zuc_hash, \
        .nlanes = (size_t)MAX_SETS * SET_LANES, .run_lanes = zuc_run_lanes          \
    }

#endif

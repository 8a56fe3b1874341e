/*
 * POLYVAL by carry-less multiplication, a block to a lane. Up to 16 blocks are multiplied by as many powers of H and
 * summed, and the sum is reduced once. Each product is Karatsuba's three.
 */
#ifndef GM_POLYVAL_VECTOR_H
#define GM_POLYVAL_VECTOR_H

#include "polyval/polyval.h"
#include "simd/batch.h"

/* Montgomery reduction of low + (middle ^ low ^ high) * x^64 + high * x^128: each pass clears 64 bits. */
GM_INLINE v128 polyval_reduce(v128 low, v128 middle, v128 high)
{
    const v128 modulus = (v128)(v128_u64){POLYVAL_MIDDLE};

    middle ^= low ^ high ^ v128_swap64(low) ^ v128_clmul_low(low, modulus);
    return high ^ v128_swap64(middle) ^ v128_clmul_low(middle, modulus);
}

GM_INLINE v128 polyval_dot(v128 a, v128 b)
{
    return polyval_reduce(v128_clmul_low(a, b), v128_clmul_low(a ^ v128_swap64(a), b ^ v128_swap64(b)),
                          v128_clmul_high(a, b));
}

/* Each power is the product of two that are about half as high, which keeps the chain short. */
GM_INLINE void extend_powers(gm_polyval *hash, size_t wanted)
{
    for (size_t n = hash->npowers + 1; n <= wanted; hash->npowers = n++)
        v128_store(hash->powers[GM_POLYVAL_POWERS - n],
                   polyval_dot(v128_load(hash->powers[GM_POLYVAL_POWERS - n / 2]),
                               v128_load(hash->powers[GM_POLYVAL_POWERS - (n + 1) / 2])));
}

GM_INLINE v128 absorb_group(const gm_polyval *hash, v128 y, v128 order, const uint8_t *blocks, size_t len)
{
    const uint8_t *powers = (const uint8_t *)hash->powers + sizeof hash->powers - len;
    vec low = {0}, middle = {0}, high = {0};

    /* Backwards, so that y, which is the last thing ready, is the last thing needed. */
    GM_UNROLLED (from_end, GM_POLYVAL_POWERS / VEC_LANES) {
        size_t i = GM_POLYVAL_POWERS / VEC_LANES - 1 - from_end;
        if (i * VEC_LEN >= len)
            continue;

        vec x = vec_pick(batch_load(blocks, len, i), order), h = batch_load(powers, len, i);
        if (i == 0)
            x ^= vec_widen(y);
        low = vec_pin(low ^ vec_clmul_low(x, h));
        high = vec_pin(high ^ vec_clmul_high(x, h));
        middle = vec_pin(middle ^ vec_clmul_low(x ^ vec_pick(x, IOTA ^ 8), h ^ vec_pick(h, IOTA ^ 8)));
    }
    return polyval_reduce(vec_fold(low), vec_fold(middle), vec_fold(high));
}

static void polyval_absorb(gm_polyval *hash, const uint8_t *blocks, size_t len)
{
    v128 y = v128_load(hash->y), order = hash->reversed ? 15 - IOTA : IOTA;
    size_t at = 0;

    extend_powers(hash, gm_min(len / 16, GM_POLYVAL_POWERS));
    for (; len - at >= sizeof hash->powers; at += sizeof hash->powers)
        y = absorb_group(hash, y, order, blocks + at, sizeof hash->powers);
    if (at < len)
        y = absorb_group(hash, y, order, blocks + at, len - at);
    v128_store(hash->y, y);
}

#define POLYVAL_ROW    \
    {                  \
        polyval_absorb \
    }

#endif

/*
 * POLYVAL by carry-less multiplication, a block to a lane. Up to 16 blocks are multiplied by as many powers of H and
 * summed, and the sum is reduced once. Each product is Karatsuba's three.
 */
#ifndef GM_POLYVAL_VECTOR_H
#define GM_POLYVAL_VECTOR_H

#include "polyval/polyval.h"
#include "simd/batch.h"

GM_INLINE vec swap_halves(vec x)
{
    return vec_pick(x, IOTA ^ 8);
}

/* Karatsuba's three products, or sums of them. */
typedef struct {
    vec low, middle, high;
} polyval_product;

GM_INLINE void polyval_multiply_add(polyval_product *sum, vec a, vec b)
{
    sum->low = vec_pin(sum->low ^ vec_clmul_low(a, b));
    sum->high = vec_pin(sum->high ^ vec_clmul_high(a, b));
    sum->middle = vec_pin(sum->middle ^ vec_clmul_low(a ^ swap_halves(a), b ^ swap_halves(b)));
}

/* Montgomery reduction of low + (middle ^ low ^ high) * x^64 + high * x^128: each multiplication clears 64 bits. */
GM_INLINE vec polyval_reduce(polyval_product p)
{
    vec modulus = vec_broadcast((v128)(v128_u64){POLYVAL_MIDDLE});
    vec middle = vec_xor3(p.middle, p.high, p.low) ^ swap_halves(p.low) ^ vec_clmul_low(p.low, modulus);

    return vec_xor3(p.high, swap_halves(middle), vec_clmul_low(middle, modulus));
}

GM_INLINE vec polyval_dot(vec a, vec b)
{
    polyval_product product = {0};

    polyval_multiply_add(&product, a, b);
    return polyval_reduce(product);
}

/* Doubles the number of powers until there are enough: the new ones are the old ones times the highest. */
GM_INLINE void extend_powers(gm_polyval *hash, size_t wanted)
{
    GM_UNROLLED (doubling, 4) {
        size_t n = (size_t)1 << doubling;
        if (n < hash->npowers || n >= wanted)
            continue;

        uint8_t *old = hash->powers[GM_POLYVAL_POWERS - n];
        vec highest = vec_broadcast(v128_load(old));

        GM_UNROLLED (i, (n + VEC_LANES - 1) / VEC_LANES)
            batch_store(old - 16 * n, NULL, 16 * n, i, polyval_dot(batch_load(old, 16 * n, i), highest));
        hash->npowers = 2 * n;
    }
}

GM_INLINE v128 absorb_group(const gm_polyval *hash, v128 y, v128 order, const uint8_t *blocks, size_t len)
{
    const uint8_t *powers = (const uint8_t *)hash->powers + sizeof hash->powers - len;
    polyval_product sum = {0};

    /* Backwards, so that y, which is the last thing ready, is the last thing needed. */
    GM_UNROLLED (from_end, GM_POLYVAL_POWERS / VEC_LANES) {
        size_t i = GM_POLYVAL_POWERS / VEC_LANES - 1 - from_end;
        if (i * VEC_LEN >= len)
            continue;

        vec x = vec_pick(batch_load(blocks, len, i), order), h = batch_load(powers, len, i);
        if (i == 0)
            x ^= vec_widen(y);
        polyval_multiply_add(&sum, x, h);
    }
    return vec_fold(polyval_reduce(sum));
}

static void polyval_absorb(gm_polyval *hash, const uint8_t *blocks, size_t len)
{
    v128 y = v128_load(hash->y), order = hash->reversed ? 15 - IOTA : IOTA;
    size_t at = 0;

    extend_powers(hash, gm_min(len / 16, GM_POLYVAL_POWERS));
    for (; len - at >= sizeof hash->powers; at += sizeof hash->powers)
        y = absorb_group(hash, y, order, blocks + at, sizeof hash->powers);
    if (len - at == 16) /* as for every tail and length block: worth a path with no tests */
        y = absorb_group(hash, y, order, blocks + at, 16);
    else if (at < len)
        y = absorb_group(hash, y, order, blocks + at, len - at);
    v128_store(hash->y, y);
}

#define POLYVAL_ROW    \
    {                  \
        polyval_absorb \
    }

#endif

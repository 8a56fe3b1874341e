/*
 * SM4 by the Armv8.2 instructions. SM4E does four rounds on a block held as four native words, and SM4EKEY four rounds
 * of the key schedule. Each has a latency of several cycles, so up to eight blocks are in flight.
 */
#ifndef GM_SM4_ARM_H
#define GM_SM4_ARM_H

#include "simd/batch.h"
#include "sm4/sm4.h"

enum { SM4_BATCH_NBLOCKS = 8, SM4_CONSTANT_TIME = true, SM4_STEPS = GM_SM4_ROUNDS / 4 };

static const v128 REVERSE_WORDS = {12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3};

GM_INLINE uint32x4_t load_words(const uint8_t *p)
{
    return vreinterpretq_u32_u8(vrev32q_u8(vld1q_u8(p)));
}

static void sm4_set_key(gm_block *block, const uint8_t *key)
{
    uint32x4_t k = load_words(key) ^ vld1q_u32(SM4_FK);

    GM_UNROLLED (i, SM4_STEPS) {
        k = vsm4ekeyq_u32(k, (uint32x4_t){sm4_ck(4 * i), sm4_ck(4 * i + 1), sm4_ck(4 * i + 2), sm4_ck(4 * i + 3)});
        vst1q_u32(((gm_sm4 *)block)->rk + 4 * i, k);
    }
}

GM_INLINE void load_round_keys(uint32x4_t rk[SM4_STEPS], const gm_block *block, size_t order)
{
    GM_UNROLLED (i, SM4_STEPS) {
        v128 k = v128_load(((const gm_sm4 *)block)->rk + 4 * (i ^ order / 4));
        rk[i] = (uint32x4_t)(order == SM4_DECRYPT ? v128_shuffle(k, REVERSE_WORDS) : k);
    }
}

/* Reversing all 16 bytes at the end both reverses the words and makes them big-endian. */
GM_INLINE void crypt_blocks(const uint32x4_t rk[SM4_STEPS], v128 *x, size_t nblocks)
{
    GM_UNROLLED (b, nblocks)
        x[b] = (v128)vrev32q_u8((uint8x16_t)x[b]);
    GM_UNROLLED (i, SM4_STEPS)
        GM_UNROLLED (b, nblocks)
            x[b] = (v128)vsm4eq_u32((uint32x4_t)x[b], rk[i]);
    GM_UNROLLED (b, nblocks)
        x[b] = v128_shuffle(x[b], 15 - IOTA);
}

/* Takes nblocks blocks at a time for as long as there are that many, and returns where it stopped. */
GM_INLINE size_t by_batches(const uint32x4_t rk[SM4_STEPS], uint8_t *out, const uint8_t *in, const uint8_t *mask,
                            size_t at, size_t len, size_t nblocks)
{
    for (size_t batch_len = nblocks * GM_SM4_BLOCK_LEN; len - at >= batch_len; at += batch_len) {
        v128 x[SM4_BATCH_NBLOCKS];

        GM_UNROLLED (b, nblocks)
            x[b] = batch_load(in + at, batch_len, b);
        crypt_blocks(rk, x, nblocks);
        GM_UNROLLED (b, nblocks)
            batch_store(out + at, mask_after(mask, at), batch_len, b, x[b]);
    }
    return at;
}

GM_INLINE void sm4_parallel(const gm_block *block, size_t order, uint8_t *out, const uint8_t *in, const uint8_t *mask,
                            size_t len)
{
    uint32x4_t rk[SM4_STEPS];
    size_t at = 0;

    load_round_keys(rk, block, order);
    if (!mask) /* ECB gets a loop with no test for the mask */
        at = by_batches(rk, out, in, NULL, at, len, SM4_BATCH_NBLOCKS);
    GM_UNROLLED (halvings, 4)
        at = by_batches(rk, out, in, mask, at, len, SM4_BATCH_NBLOCKS >> halvings);
}

GM_INLINE void sm4_chain(const gm_block *block, sm4_feedback mode, uint8_t *iv, uint8_t *out, const uint8_t *in,
                         size_t len)
{
    uint32x4_t rk[SM4_STEPS];
    v128 x = v128_load(iv);

    load_round_keys(rk, block, SM4_ENCRYPT);
    for (size_t at = 0; at < len; at += GM_SM4_BLOCK_LEN) {
        v128 input = v128_load(in + at);

        if (mode == SM4_CBC)
            x ^= input;
        crypt_blocks(rk, &x, 1);
        if (mode == SM4_CFB)
            x ^= input;
        if (out)
            v128_store(out + at, mode == SM4_OFB ? x ^ input : x);
    }
    v128_store(iv, x);
}

#include "sm4/sm4_row.h"

#endif

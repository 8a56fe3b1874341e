/* The row of a vector uBlock kernel: which layout takes which message. */
#ifndef GM_UBLOCK_VECTOR_H
#define GM_UBLOCK_VECTOR_H

#include "ublock/ublock_sliced.h"

/* The most vectors of data for which the narrow kernel is the quicker, as measured on AVX2: [width - 1][direction]. */
static const size_t MAX_NARROW_VECS[2][2] = {{4, 3}, {4, 4}};

GM_INLINE void ublock_parallel(gm_block *block, ublock_direction direction, size_t width, uint8_t *out,
                               const uint8_t *in, const uint8_t *mask, size_t len)
{
    gm_ublock *ublock = (gm_ublock *)block;
    bool folds = width <= VEC_LANES;
    size_t narrow_len = MAX_NARROW_VECS[width - 1][direction] * VEC_LEN, tail_len = folds ? FOLDED_LEN : narrow_len;
    size_t at = len > tail_len ? ublock_sliced(ublock, direction, width, out, in, mask, len, tail_len) : 0;

    if (folds && len - at > narrow_len)
        ublock_folded(ublock, direction, width, out + at, in + at, mask_after(mask, at), len - at);
    else if (at < len)
        ublock_narrow(ublock, direction, width, out + at, in + at, mask_after(mask, at), len - at);
}

static void ublock_encrypt(gm_block *block, uint8_t *out, const uint8_t *in, const uint8_t *mask, size_t len)
{
    if (block->block_len == 16)
        ublock_parallel(block, UBLOCK_ENCRYPT, 1, out, in, mask, len);
    else
        ublock_parallel(block, UBLOCK_ENCRYPT, 2, out, in, mask, len);
}

static void ublock_decrypt(gm_block *block, uint8_t *out, const uint8_t *in, const uint8_t *mask, size_t len)
{
    if (block->block_len == 16)
        ublock_parallel(block, UBLOCK_DECRYPT, 1, out, in, mask, len);
    else
        ublock_parallel(block, UBLOCK_DECRYPT, 2, out, in, mask, len);
}

static void ublock_cbc_encrypt(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len)
{
#if VEC_LEN == 64 /* One lane is all that is used, and Intel's cores shuffle 512 bits at half the rate. */
    gm_ublock_avx2.cbc_encrypt(block, iv, out, in, len);
#else
    if (block->block_len == 16)
        narrow_cbc_encrypt((gm_ublock *)block, 1, iv, out, in, len);
    else
        narrow_cbc_encrypt((gm_ublock *)block, 2, iv, out, in, len);
#endif
}

static void ublock_set_key(gm_block *block, const uint8_t *key)
{
    gm_ublock *ublock = (gm_ublock *)block;

    ublock->sliced_at = 0;
    if (block->key_len == 16)
        expand_key(ublock, key, 2);
    else
        expand_key(ublock, key, 4);
}

#define UBLOCK_ROW(name)                                                                                       \
    {                                                                                                          \
        .backend = (name), .constant_time = true, .batch_nblocks = SLICED_LEN / 16, .set_key = ublock_set_key, \
        .encrypt = ublock_encrypt, .decrypt = ublock_decrypt, .cbc_encrypt = ublock_cbc_encrypt                \
    }

#endif

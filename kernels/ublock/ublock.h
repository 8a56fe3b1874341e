/* The uBlock family of Wu, Zhang, Zheng and Li, "The Block Cipher uBlock". Every kernel is constant-time. */
#ifndef GM_UBLOCK_H
#define GM_UBLOCK_H

#include "block.h"

enum { GM_UBLOCK_MAX_ROUNDS = 24, GM_UBLOCK_MAX_NIBBLES = 2 * GM_MAX_BLOCK_LEN, GM_UBLOCK_SLICED_LEN = 14464 };

typedef enum { UBLOCK_ENCRYPT, UBLOCK_DECRYPT } ublock_direction;

/* One key serves both directions. */
typedef struct gm_ublock {
    gm_block block;
    size_t rounds;
    size_t sliced_at; /* the offset of the bitsliced round keys in this object, or 0 */
    /* Portable: big-endian words. Vector: a nibble to a byte. */
    uint32_t rk[GM_UBLOCK_MAX_ROUNDS + 1][GM_UBLOCK_MAX_NIBBLES / 4];
    /* The vector kernels fill this, and extend block.used_len, when the first long message arrives. */
    uint8_t sliced[GM_UBLOCK_SLICED_LEN];
} gm_ublock;

extern const gm_block_kernel gm_ublock_portable, gm_ublock_avx2, gm_ublock_avx512, gm_ublock_neon;

/* Binds the object to a back end and a variant: 16/16, 16/32 or 32/32 bytes. It then needs the kernel's set_key(). */
GM_INLINE void gm_ublock_init(gm_ublock *ublock, const gm_backend *backend, unsigned block_len, unsigned key_len)
{
    ublock->block = (gm_block){backend->ublock, backend->modes, block_len, key_len, offsetof(gm_ublock, sliced)};
    ublock->rounds = key_len == 16 ? 16 : 24;
}

/* What follows is for the kernels. Nibbles are numbered in memory order, the high one of each byte first. */

static const uint8_t UBLOCK_S[2][16] = {
    [UBLOCK_ENCRYPT] = {7, 4, 9, 12, 11, 10, 13, 8, 15, 14, 1, 6, 0, 3, 2, 5},
    [UBLOCK_DECRYPT] = {12, 10, 14, 13, 1, 15, 11, 0, 7, 2, 5, 4, 3, 6, 9, 8},
};

/* The key schedule's other S-box: times x, modulo x^4 + x + 1. */
static const uint8_t UBLOCK_T[16] = {0, 2, 4, 6, 8, 10, 12, 14, 3, 1, 7, 5, 11, 9, 15, 13};

static const uint32_t UBLOCK_RC[GM_UBLOCK_MAX_ROUNDS] = {
    0x988cc9dd, 0xf0e4a1b5, 0x21357064, 0x8397d2c6, 0xc7d39682, 0x4f5b1e0a, 0x5e4a0f1b, 0x7c682d39,
    0x392d687c, 0xb3a7e2f6, 0xa7b3f6e2, 0x8e9adfcb, 0xdcc88d99, 0x786c293d, 0x30246175, 0xa1b5f0e4,
    0x8296d3c7, 0xc5d19480, 0x4a5e1b0f, 0x55410410, 0x6b7f3a2e, 0x17034652, 0xeffbbeaa, 0x1f0b4e5a,
};

/* PL and PR, then their inverses, indexed by [32-byte block][direction][half]. Byte j of a half comes from byte P[j].
 */
static const uint8_t UBLOCK_P[2][2][2][16] = {
    {
        {{1, 3, 4, 6, 0, 2, 7, 5}, {2, 7, 5, 0, 1, 6, 4, 3}},
        {{4, 0, 5, 1, 2, 7, 3, 6}, {3, 4, 0, 7, 6, 2, 5, 1}},
    },
    {
        {{2, 7, 8, 13, 3, 6, 9, 12, 1, 4, 15, 10, 14, 11, 5, 0},
         {6, 11, 1, 12, 9, 4, 2, 15, 7, 0, 13, 10, 14, 3, 8, 5}},
        {{15, 8, 0, 4, 9, 14, 5, 1, 2, 6, 11, 13, 7, 3, 12, 10},
         {9, 2, 6, 13, 5, 15, 0, 8, 14, 4, 11, 1, 3, 10, 12, 7}},
    },
};

/* PK1, and the first halves of PK2 and PK3: permutations of the key register's first 16 nibbles. The second halves of
 * PK2 and PK3 swap the two words that follow. */
static const uint8_t UBLOCK_PK[3][16] = {
    {6, 0, 8, 13, 1, 15, 5, 10, 4, 9, 12, 2, 11, 3, 7, 14},
    {10, 5, 15, 0, 2, 7, 8, 13, 14, 6, 4, 12, 1, 3, 11, 9},
    {10, 5, 15, 0, 2, 7, 8, 13, 1, 14, 4, 12, 9, 11, 3, 6},
};

GM_INLINE const uint8_t *ublock_pk(const gm_block *block)
{
    return UBLOCK_PK[(block->key_len == 32) + (block->block_len == 32)];
}

/* The linear layer on a word of each half is R ^= L, then these four steps, then L ^= R. Even steps add R to L and odd
 * steps L to R, rotated left by so many nibbles. */
static const uint8_t UBLOCK_ROTATION[4] = {1, 2, 2, 5};

#endif

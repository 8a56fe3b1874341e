/*
 * uBlock in plain C, in constant time. The state is big-endian words. The S-box is the nine-gate circuit of Gong et
 * al., "FBS-uBlock: Flexible Bit Slicing Optimization Method of uBlock Algorithm", run on all the nibbles of 64 bits at
 * once.
 */
#include "ublock/ublock.h"

enum { MAX_WORDS = GM_MAX_BLOCK_LEN / 4 };

static const uint64_t BIT0 = 0x1111111111111111;

/* Each step changes one bit of every nibble, so each is its own inverse. */
GM_INLINE uint64_t sbox_step(uint64_t x, size_t step)
{
    switch (step) {
    case 0:
        return x ^ ((x << 2 | x << 1) & BIT0 << 3) ^ BIT0 << 2; /* x3 ^= x1 | x2, then x2 = ~x2 */
    case 1:
        return x ^ ((x >> 2 | x >> 3) & BIT0); /* x0 ^= x2 | x3 */
    case 2:
        return x ^ (x << 2 & x << 1 & BIT0 << 2); /* x2 ^= x0 & x1 */
    default:
        return x ^ ((x << 1 | x >> 2) & BIT0 << 1); /* x1 ^= x0 | x3 */
    }
}

GM_INLINE uint64_t sbox(uint64_t x)
{
    GM_UNROLLED (step, 4)
        x = sbox_step(x, step);
    return x;
}

/* Step 0 complements x2 after reading it, so going back it must be complemented before, and then again. */
GM_INLINE uint64_t inverse_sbox(uint64_t x)
{
    GM_UNROLLED (step, 3)
        x = sbox_step(x, 3 - step);
    return sbox_step(x ^ BIT0 << 2, 0) ^ BIT0 << 2;
}

/* UBLOCK_T on every nibble. */
static uint64_t times_x(uint64_t x)
{
    uint64_t top = x >> 3 & BIT0;

    return (x << 1 & ~BIT0) ^ top ^ top << 1;
}

static uint64_t pick_nibbles(const uint8_t pk[16], uint64_t x)
{
    uint64_t y = 0;

    for (size_t j = 0; j < 16; j++)
        y = y << 4 | (x >> (60 - 4 * pk[j]) & 15);
    return y;
}

static uint64_t swap_words(uint64_t x)
{
    return x << 32 | x >> 32;
}

static void update_key(const gm_block *block, uint64_t k[4], uint64_t rc)
{
    uint64_t a = pick_nibbles(ublock_pk(block), k[0]), s = sbox(a ^ rc << 32);

    if (block->key_len == 16) { /* `a` holds both A and B */
        k[0] = k[1] ^ (s >> 32 << 32 | (uint32_t)times_x(a));
        k[1] = swap_words(a);
    } else {
        uint64_t b = swap_words(k[1]);
        k[0] = k[2] ^ s;
        k[1] = k[3] ^ times_x(b);
        k[2] = b;
        k[3] = a;
    }
}

static void set_key(gm_block *block, const uint8_t *key)
{
    gm_ublock *ublock = (gm_ublock *)block;
    uint64_t k[4] = {0};

    for (size_t i = 0; i < block->key_len / 8; i++)
        k[i] = gm_load_be64(key + 8 * i);
    for (size_t r = 0; r <= ublock->rounds; r++) {
        if (r > 0)
            update_key(block, k, UBLOCK_RC[r - 1]);
        for (size_t w = 0; w < block->block_len / 4; w++)
            ublock->rk[r][w] = (uint32_t)(k[w / 2] >> (w % 2 ? 0 : 32));
    }
    gm_wipe(k, sizeof k);
}

GM_INLINE void add_key(uint32_t *x, const uint32_t *rk, size_t nwords)
{
    GM_UNROLLED (w, nwords)
        x[w] ^= rk[w];
}

GM_INLINE void substitute(uint32_t *x, size_t nwords, ublock_direction direction)
{
    GM_UNROLLED (i, nwords / 2) {
        uint64_t pair = (uint64_t)x[2 * i] << 32 | x[2 * i + 1];

        pair = direction == UBLOCK_ENCRYPT ? sbox(pair) : inverse_sbox(pair);
        x[2 * i] = (uint32_t)(pair >> 32);
        x[2 * i + 1] = (uint32_t)pair;
    }
}

GM_INLINE void diffuse(uint32_t *x, size_t nwords, ublock_direction direction)
{
    GM_UNROLLED (w, nwords / 2) {
        uint32_t *half[2] = {&x[w], &x[nwords / 2 + w]};

        *half[1 - direction] ^= *half[direction];
        GM_UNROLLED (i, 4) {
            size_t step = direction == UBLOCK_ENCRYPT ? i : 3 - i;
            *half[step % 2] ^= gm_rotl32(*half[1 - step % 2], 4 * UBLOCK_ROTATION[step]);
        }
        *half[direction] ^= *half[1 - direction];
    }
}

GM_INLINE void permute(uint32_t *x, size_t nwords, ublock_direction direction)
{
    GM_UNROLLED (side, 2) {
        const uint8_t *p = UBLOCK_P[nwords == MAX_WORDS][direction][side];
        uint32_t *half = x + side * nwords / 2, moved[MAX_WORDS / 2] = {0};

        GM_UNROLLED (j, 2 * nwords)
            moved[j / 4] |= (half[p[j] / 4] >> (24 - p[j] % 4 * 8) & 255) << (24 - j % 4 * 8);
        GM_UNROLLED (w, nwords / 2)
            half[w] = moved[w];
    }
}

GM_INLINE void crypt_blocks(const gm_ublock *ublock, ublock_direction direction, size_t nwords, uint8_t *out,
                            const uint8_t *in, const uint8_t *mask, size_t len)
{
    for (size_t at = 0; at < len; at += 4 * nwords) {
        uint32_t x[MAX_WORDS];

        GM_UNROLLED (w, nwords)
            x[w] = gm_load_be32(in + at + 4 * w);
        for (size_t r = 0; r < ublock->rounds; r++) {
            if (direction == UBLOCK_ENCRYPT) {
                add_key(x, ublock->rk[r], nwords);
                substitute(x, nwords, direction);
                diffuse(x, nwords, direction);
                permute(x, nwords, direction);
            } else {
                add_key(x, ublock->rk[ublock->rounds - r], nwords);
                permute(x, nwords, direction);
                diffuse(x, nwords, direction);
                substitute(x, nwords, direction);
            }
        }
        add_key(x, ublock->rk[direction == UBLOCK_ENCRYPT ? ublock->rounds : 0], nwords);
        GM_UNROLLED (w, nwords)
            gm_store_be32(out + at + 4 * w, mask ? x[w] ^ gm_load_be32(mask + at + 4 * w) : x[w]);
    }
}

static void encrypt(gm_block *block, uint8_t *out, const uint8_t *in, const uint8_t *mask, size_t len)
{
    if (block->block_len == 16)
        crypt_blocks((gm_ublock *)block, UBLOCK_ENCRYPT, 4, out, in, mask, len);
    else
        crypt_blocks((gm_ublock *)block, UBLOCK_ENCRYPT, 8, out, in, mask, len);
}

static void decrypt(gm_block *block, uint8_t *out, const uint8_t *in, const uint8_t *mask, size_t len)
{
    if (block->block_len == 16)
        crypt_blocks((gm_ublock *)block, UBLOCK_DECRYPT, 4, out, in, mask, len);
    else
        crypt_blocks((gm_ublock *)block, UBLOCK_DECRYPT, 8, out, in, mask, len);
}

const gm_block_kernel gm_ublock_portable = {
    .backend = "portable",
    .constant_time = true,
    .batch_nblocks = 1,
    .set_key = set_key,
    .encrypt = encrypt,
    .decrypt = decrypt,
};

/*
 * SM4 by T-tables: the S-box and the linear layer in four look-ups a round. NOT constant-time.
 *
 * The outer rounds, which a cache attack reads most easily, use the 256-byte S-box instead of the 4 KB of tables.
 * OpenSSL's own SM4 does likewise, so replacing it gives nothing away.
 */
#include "sm4/sm4.h"
#include "sm4/sm4_sbox.h"

enum { OUTER_ROUNDS = 4 };

/* L of a byte at the bottom of a word, and its rotations to the other three places. */
#define L0(s) ((s) ^ (s) << 2 ^ (s) << 10 ^ (s) << 18 ^ (s) << 24)
#define AS_BYTE(s) 0x##s,
#define AS_T0(s) L0(0x##s##U),
#define AS_T1(s) (L0(0x##s##U) << 8 | L0(0x##s##U) >> 24),
#define AS_T2(s) (L0(0x##s##U) << 16 | L0(0x##s##U) >> 16),
#define AS_T3(s) (L0(0x##s##U) << 24 | L0(0x##s##U) >> 8),

static const uint8_t S[256] = {SM4_SBOX(AS_BYTE)};
static const uint32_t T[4][256] = {{SM4_SBOX(AS_T0)}, {SM4_SBOX(AS_T1)}, {SM4_SBOX(AS_T2)}, {SM4_SBOX(AS_T3)}};

GM_INLINE uint32_t substitute(uint32_t x)
{
    return ((uint32_t)S[x >> 24] << 24 | S[x & 255]) | ((uint32_t)S[x >> 16 & 255] << 16 | S[x >> 8 & 255] << 8);
}

/* Returns early ^ T(x), adding `early` where it does not lengthen the chain of dependencies. */
GM_INLINE uint32_t round_function(uint32_t early, uint32_t x, size_t round)
{
    if (round < OUTER_ROUNDS || round >= GM_SM4_ROUNDS - OUTER_ROUNDS) {
        uint32_t y = substitute(x);
        return gm_pin32(gm_pin32(early ^ y) ^ gm_rotl32(y, 2)) ^ gm_rotl32(y, 24) ^
               gm_pin32(gm_rotl32(y, 10) ^ gm_rotl32(y, 18));
    }
    return gm_pin32(gm_pin32(early ^ T[0][x & 255]) ^ T[3][x >> 24]) ^
           gm_pin32(T[1][x >> 8 & 255] ^ T[2][x >> 16 & 255]);
}

static void sm4_set_key(gm_block *block, const uint8_t *key)
{
    uint32_t *rk = ((gm_sm4 *)block)->rk, k[4];

    GM_UNROLLED (j, 4)
        k[j] = gm_load_be32(key + 4 * j) ^ SM4_FK[j];
    GM_UNROLLED (r, GM_SM4_ROUNDS) {
        uint32_t y = substitute(k[(r + 1) % 4] ^ k[(r + 2) % 4] ^ sm4_ck(r) ^ k[(r + 3) % 4]);
        rk[r] = k[r % 4] ^= y ^ gm_rotl32(y, 13) ^ gm_rotl32(y, 23);
    }
}

/* Each round yields the next one's S-box input t directly, and the new word falls out of that. */
GM_INLINE void crypt_block(const gm_block *block, size_t order, uint32_t x[4])
{
    const uint32_t *rk = ((const gm_sm4 *)block)->rk;
    uint32_t t = x[1] ^ x[2] ^ x[3] ^ rk[order], swapped;

    GM_UNROLLED (r, GM_SM4_ROUNDS) {
        uint32_t others = gm_pin32(x[(r + 2) % 4] ^ x[(r + 3) % 4] ^ rk[(r + 1) % GM_SM4_ROUNDS ^ order]);
        t = round_function(gm_pin32(x[r % 4] ^ others), t, r);
        x[r % 4] = t ^ others;
    }
    GM_UNROLLED (j, 2) {
        swapped = x[j];
        x[j] = x[3 - j];
        x[3 - j] = swapped;
    }
}

GM_INLINE void sm4_parallel(const gm_block *block, size_t order, uint8_t *out, const uint8_t *in, const uint8_t *mask,
                            size_t len)
{
    for (size_t at = 0; at < len; at += GM_SM4_BLOCK_LEN) {
        uint32_t x[4];

        GM_UNROLLED (j, 4)
            x[j] = gm_load_be32(in + at + 4 * j);
        crypt_block(block, order, x);
        GM_UNROLLED (j, 4)
            gm_store_be32(out + at + 4 * j, mask ? x[j] ^ gm_load_be32(mask + at + 4 * j) : x[j]);
    }
}

GM_NOINLINE void sm4_chain(const gm_block *block, sm4_feedback mode, uint8_t *iv, uint8_t *out, const uint8_t *in,
                           size_t len)
{
    uint32_t x[4];

    GM_UNROLLED (j, 4)
        x[j] = gm_load_be32(iv + 4 * j);
    for (size_t at = 0; at < len; at += GM_SM4_BLOCK_LEN) {
        if (mode == SM4_CBC)
            GM_UNROLLED (j, 4)
                x[j] ^= gm_load_be32(in + at + 4 * j);
        crypt_block(block, SM4_ENCRYPT, x);
        GM_UNROLLED (j, 4) {
            uint32_t y = mode == SM4_CBC ? x[j] : x[j] ^ gm_load_be32(in + at + 4 * j);

            if (mode == SM4_CFB)
                x[j] = y;
            if (out)
                gm_store_be32(out + at + 4 * j, y);
        }
    }
    GM_UNROLLED (j, 4)
        gm_store_be32(iv + 4 * j, x[j]);
}

enum { SM4_BATCH_NBLOCKS = 1, SM4_CONSTANT_TIME = false };
#include "sm4/sm4_row.h"

const gm_block_kernel gm_sm4_portable = SM4_ROW("portable");

/*
 * SM4 encryption as in Lang et al., "Fast software implementation of SM4": a block to each 32-bit lane, and the S-box
 * and L merged into four tables that vpgatherdd reads. Here two batches of eight overlap where there are two, and the
 * blocks are transposed by shuffles in place of more gathers.
 */
#include <immintrin.h>

#include "baselines.h"
#include "sm4/sm4.h"
#include "sm4/sm4_sbox.h"

#define BYTE(s) 0x##s,

enum { BATCH_LEN = 8 * GM_SM4_BLOCK_LEN };

static const uint8_t SBOX[256] = {SM4_SBOX(BYTE)};
static uint32_t tables[4][256];

static void make_tables(void)
{
    for (size_t byte = 0; byte < 4; byte++)
        for (size_t i = 0; i < 256; i++) {
            uint32_t b = (uint32_t)SBOX[i] << 8 * byte;

            tables[byte][i] = b ^ gm_rotl32(b, 2) ^ gm_rotl32(b, 10) ^ gm_rotl32(b, 18) ^ gm_rotl32(b, 24);
        }
}

static void set_key(void *state, const uint8_t *key, size_t key_len, size_t block_len)
{
    uint32_t *rk = state, k[4];

    (void)key_len;
    (void)block_len;
    make_tables();
    for (size_t i = 0; i < 4; i++)
        k[i] = gm_load_be32(key + 4 * i) ^ SM4_FK[i];
    for (unsigned r = 0; r < GM_SM4_ROUNDS; r++) {
        uint32_t a = k[(r + 1) % 4] ^ k[(r + 2) % 4] ^ k[(r + 3) % 4] ^ sm4_ck(r), b = 0;

        for (unsigned shift = 0; shift < 32; shift += 8)
            b |= (uint32_t)SBOX[a >> shift & 255] << shift;
        rk[r] = k[r % 4] ^= b ^ gm_rotl32(b, 13) ^ gm_rotl32(b, 23);
    }
}

GM_INLINE void transpose_words(__m256i x[4])
{
    GM_UNROLLED (pass, 2) {
        __m256i y[4] = {x[0], x[1], x[2], x[3]};

        GM_UNROLLED (i, 2) {
            x[2 * i] = _mm256_unpacklo_epi32(y[i], y[i + 2]);
            x[2 * i + 1] = _mm256_unpackhi_epi32(y[i], y[i + 2]);
        }
    }
}

GM_INLINE __m256i shuffle_lanes(__m256i x, long long low, long long high)
{
    return _mm256_shuffle_epi8(x, _mm256_setr_epi64x(low, high, low, high));
}

GM_INLINE __m256i transform(__m256i x)
{
    __m256i sum = _mm256_setzero_si256();

    GM_UNROLLED (byte, 4)
        sum ^= _mm256_i32gather_epi32((const int *)tables[byte],
                                      _mm256_srli_epi32(x, 8 * (int)byte) & _mm256_set1_epi32(255), 4);
    return sum;
}

GM_INLINE void encrypt_batches(const uint32_t *rk, __m256i *out, const __m256i *in, size_t nbatches)
{
    __m256i x[2][4];

    GM_UNROLLED (b, nbatches) {
        GM_UNROLLED (i, 4) /* each word is big-endian */
            x[b][i] = shuffle_lanes(_mm256_loadu_si256(in + 4 * b + i), 0x0405060700010203, 0x0c0d0e0f08090a0b);
        transpose_words(x[b]);
    }
    for (size_t r = 0; r < GM_SM4_ROUNDS; r += 4)
        GM_UNROLLED (i, 4)
            GM_UNROLLED (b, nbatches)
                x[b][i] ^= transform(_mm256_set1_epi32((int)rk[r + i]) ^ x[b][(i + 1) % 4] ^ x[b][(i + 2) % 4] ^
                                     x[b][(i + 3) % 4]);
    GM_UNROLLED (b, nbatches) {
        transpose_words(x[b]);
        GM_UNROLLED (i, 4) /* and the words leave in reverse order */
            _mm256_storeu_si256(out + 4 * b + i, shuffle_lanes(x[b][i], 0x08090a0b0c0d0e0f, 0x0001020304050607));
    }
}

static void run(void *state, uint8_t *out, const uint8_t *in, size_t len)
{
    size_t at = 0;

    for (; len - at > BATCH_LEN; at += 2 * (size_t)BATCH_LEN)
        encrypt_batches(state, (__m256i *)(out + at), (const __m256i *)(in + at), 2);
    if (at < len)
        encrypt_batches(state, (__m256i *)(out + at), (const __m256i *)(in + at), 1);
}

const baseline baseline_gathers = {GM_SM4_ROUNDS * sizeof(uint32_t), BATCH_LEN, set_key, NULL, run};

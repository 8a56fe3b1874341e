/*
 * uBlock-CBC encryption by the method of Wu et al., "The Block Cipher uBlock": a nibble to a byte of a 128-bit
 * register, and a shuffle for the S-box, for each rotation, and for PL and PR. A half of a 32-byte block fills two
 * registers, so its permutation draws on both. The chaining value stays in this form between blocks.
 */
#include <immintrin.h>

#include "baselines.h"
#include "ublock/ublock.h"

typedef struct {
    __m128i rk[GM_UBLOCK_MAX_ROUNDS + 1][4], chain[4];
    __m128i rotation[4];
    __m128i permutation[4][2]; /* by output register, and by input register within its half */
    size_t rounds, block_len;
} shuffles;

GM_INLINE void spread(__m128i x[2], const uint8_t *in)
{
    __m128i bytes = _mm_loadu_si128((const __m128i *)in), mask = _mm_set1_epi8(15);
    __m128i high = _mm_srli_epi16(bytes, 4) & mask, low = bytes & mask;

    x[0] = _mm_unpacklo_epi8(high, low);
    x[1] = _mm_unpackhi_epi8(high, low);
}

GM_INLINE void pack(uint8_t *out, const __m128i x[2])
{
    __m128i weights = _mm_set1_epi16(0x0110);

    _mm_storeu_si128((__m128i *)out,
                     _mm_packus_epi16(_mm_maddubs_epi16(x[0], weights), _mm_maddubs_epi16(x[1], weights)));
}

/* n is the number of registers in a half. */
GM_INLINE void run_round(const shuffles *s, __m128i *x, const __m128i *rk, size_t n)
{
    __m128i y[4];

    GM_UNROLLED (i, 2 * n)
        y[i] = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)UBLOCK_S[UBLOCK_ENCRYPT]), x[i] ^ rk[i]);
    GM_UNROLLED (i, n) {
        __m128i *half[2] = {&y[i], &y[n + i]};

        *half[1] ^= *half[0];
        GM_UNROLLED (step, 4)
            *half[step % 2] ^= _mm_shuffle_epi8(*half[1 - step % 2], s->rotation[step]);
        *half[0] ^= *half[1];
    }
    GM_UNROLLED (i, 2 * n) {
        x[i] = _mm_setzero_si128();
        GM_UNROLLED (from, n)
            x[i] ^= _mm_shuffle_epi8(y[i / n * n + from], s->permutation[i][from]);
    }
}

GM_INLINE void encrypt_blocks(shuffles *s, uint8_t *out, const uint8_t *in, size_t len, size_t n)
{
    __m128i x[4], plain[4];

    GM_UNROLLED (i, 2 * n)
        x[i] = s->chain[i];
    for (size_t at = 0; at < len; at += 16 * n) {
        GM_UNROLLED (i, n)
            spread(plain + 2 * i, in + at + 16 * i);
        GM_UNROLLED (i, 2 * n)
            x[i] ^= plain[i];
        for (size_t r = 0; r < s->rounds; r++)
            run_round(s, x, s->rk[r], n);
        GM_UNROLLED (i, 2 * n)
            x[i] ^= s->rk[s->rounds][i];
        GM_UNROLLED (i, n)
            pack(out + at + 16 * i, x + 2 * i);
    }
    GM_UNROLLED (i, 2 * n)
        s->chain[i] = x[i];
}

static void run(void *state, uint8_t *out, const uint8_t *in, size_t len)
{
    if (((shuffles *)state)->block_len == 32)
        encrypt_blocks(state, out, in, len, 2);
    else
        encrypt_blocks(state, out, in, len, 1);
}

static void set_key(void *state, const uint8_t *key, size_t key_len, size_t block_len)
{
    shuffles *s = state;
    size_t n = block_len / 16;

    s->rounds = baseline_ublock_keys((uint8_t(*)[64])s->rk, key, key_len, block_len);
    s->block_len = block_len;
    for (size_t j = 0; j < 16; j++) {
        for (size_t step = 0; step < 4; step++)
            ((uint8_t *)&s->rotation[step])[j] = (uint8_t)(j / 8 * 8 + (j + UBLOCK_ROTATION[step]) % 8);
        for (size_t i = 0; i < 2 * n; i++) {
            size_t nibble = 2 * (size_t)UBLOCK_P[n - 1][UBLOCK_ENCRYPT][i / n][i % n * 8 + j / 2] + j % 2;

            for (size_t from = 0; from < n; from++)
                ((uint8_t *)&s->permutation[i][from])[j] = nibble / 16 == from ? nibble % 16 : 0x80;
        }
    }
}

static void set_iv(void *state, const uint8_t *iv)
{
    shuffles *s = state;

    for (size_t i = 0; i < s->block_len / 16; i++)
        spread(s->chain + 2 * i, iv + 16 * i);
}

const baseline baseline_shuffles = {sizeof(shuffles), 16, set_key, set_iv, run};

/*
 * uBlock encryption as in Gong et al., "FBS-uBlock: Flexible Bit Slicing Optimization Method of uBlock Algorithm".
 *
 * A register holds one bit plane of one half of the state, and each of its bytes one position of eight blocks. So the
 * S-box is nine gates, and the rotations, PL and PR are byte shuffles. A register has two groups of positions: the
 * halves of each 128-bit lane for a 16-byte block, and the two lanes for a 32-byte one. With 16 registers, the low and
 * the high nibbles have four planes each and the groups hold different blocks. With 8, the groups of a 16-byte block
 * are its two nibbles. A 32-byte block is then "packed": a nibble holds four blocks, and odd rotations are shifts.
 */
#include <immintrin.h>

#include "baselines.h"
#include "ublock/ublock.h"

enum { LOW, HIGH, MAX_REGISTERS = 16 };

typedef struct {
    __m256i rk[GM_UBLOCK_MAX_ROUNDS + 1][MAX_REGISTERS];
    __m256i rotation[4][2]; /* by step and nibble */
    __m256i permutation[2]; /* by half */
    size_t rounds;
    bool wide; /* a 32-byte block */
} fbs;

/* Exchanges a's second groups with b's first. */
GM_INLINE void exchange_groups(__m256i *a, __m256i *b, bool wide)
{
    __m256i first = wide ? _mm256_permute2x128_si256(*a, *b, 0x20) : _mm256_unpacklo_epi64(*a, *b);

    *b = wide ? _mm256_permute2x128_si256(*a, *b, 0x31) : _mm256_unpackhi_epi64(*a, *b);
    *a = first;
}

GM_INLINE bool packed(size_t n, bool wide)
{
    return n == 8 && wide;
}

/* Transposes squares of 4 or 8 bits a side, in so many registers at a time. */
GM_INLINE void transpose_bits(__m256i *x, size_t n, bool wide)
{
    static const char MASKS[3] = {0x55, 0x33, 0x0f};
    size_t nstages = 3 - packed(n, wide);

    GM_UNROLLED (eight, n / 8)
        GM_UNROLLED (stage, nstages)
            GM_UNROLLED (i, 8) {
                __m256i *pair = x + 8 * eight + i;
                int distance = 1 << stage;

                if (!(i & distance)) {
                    __m256i t =
                        (_mm256_srli_epi64(pair[0], distance) ^ pair[distance]) & _mm256_set1_epi8(MASKS[stage]);

                    pair[distance] ^= t;
                    pair[0] ^= _mm256_slli_epi64(t, distance);
                }
            }
}

GM_INLINE __m256i order_bytes(__m256i x, size_t n, bool wide)
{
    __m128i swap = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);

    return packed(n, wide) ? _mm256_shuffle_epi8(x, _mm256_broadcastsi128_si256(swap)) : x;
}

/* Takes the left half to the first n / 2 registers and the right half to the others, or back. */
GM_INLINE void rearrange(__m256i *x, size_t n, bool wide, bool back)
{
    bool bits_first = (n == 8 && !wide) != back;

    if (bits_first)
        transpose_bits(x, n, wide);
    GM_UNROLLED (i, n / 2)
        exchange_groups(&x[i], &x[n / 2 + i], wide);
    if (!bits_first)
        transpose_bits(x, n, wide);
}

GM_INLINE void slice(__m256i *x, const uint8_t *in, size_t n, bool wide)
{
    GM_UNROLLED (i, n)
        x[i] = order_bytes(_mm256_loadu_si256((const __m256i *)in + i), n, wide);
    rearrange(x, n, wide, false);
}

GM_INLINE void unslice(uint8_t *out, __m256i *x, size_t n, bool wide)
{
    rearrange(x, n, wide, true);
    GM_UNROLLED (i, n)
        _mm256_storeu_si256((__m256i *)out + i, order_bytes(x[i], n, wide));
}

GM_INLINE void add_key_and_substitute(__m256i x[4], const __m256i rk[4])
{
    GM_UNROLLED (i, 4)
        x[i] ^= rk[i];
    x[3] ^= x[1] | x[2];
    x[2] = ~x[2];
    x[0] ^= x[2] | x[3];
    x[2] ^= x[0] & x[1];
    x[1] ^= x[0] | x[3];
}

/* One plane's step of the linear layer. A rotation by an odd number of nibbles exchanges high and low. */
GM_INLINE void add_rotated(const fbs *f, __m256i *to, const __m256i *from, size_t step, size_t n, bool wide)
{
    int distance = UBLOCK_ROTATION[step];

    GM_UNROLLED (nibble, n / 8) {
        __m256i x = from[n == 8 ? 0 : 4 * (nibble ^ distance % 2)];

        if (packed(n, wide) && distance % 2)
            x = _mm256_slli_epi32(x, 4 * distance) ^ _mm256_srli_epi32(x, 32 - 4 * distance);
        else if (nibble == LOW || distance > 1)
            x = _mm256_shuffle_epi8(x, f->rotation[step][nibble]);
        to[4 * nibble] ^= x;
    }
}

/* The linear layer, PL and PR never mix planes. */
GM_INLINE void diffuse_plane(const fbs *f, __m256i *l, __m256i *r, size_t n, bool wide)
{
    GM_UNROLLED (nibble, n / 8)
        r[4 * nibble] ^= l[4 * nibble];
    GM_UNROLLED (step, 4)
        add_rotated(f, step % 2 ? r : l, step % 2 ? l : r, step, n, wide);
    GM_UNROLLED (nibble, n / 8) {
        l[4 * nibble] = _mm256_shuffle_epi8(l[4 * nibble] ^ r[4 * nibble], f->permutation[0]);
        r[4 * nibble] = _mm256_shuffle_epi8(r[4 * nibble], f->permutation[1]);
    }
}

GM_INLINE void encrypt_batches(const fbs *f, uint8_t *out, const uint8_t *in, size_t len, size_t n, bool wide)
{
    for (size_t at = 0; at < len; at += 32 * n) {
        __m256i x[MAX_REGISTERS];

        slice(x, in + at, n, wide);
        for (size_t r = 0; r < f->rounds; r++) {
            GM_UNROLLED (i, n / 4)
                add_key_and_substitute(x + 4 * i, f->rk[r] + 4 * i);
            GM_UNROLLED (plane, 4)
                diffuse_plane(f, x + plane, x + n / 2 + plane, n, wide);
        }
        GM_UNROLLED (i, n)
            x[i] ^= f->rk[f->rounds][i];
        unslice(out + at, x, n, wide);
    }
}

static void make_shuffles(fbs *f, size_t n)
{
    size_t group_len = f->wide ? 16 : 8, order = packed(n, f->wide) ? 3 : 0;

    for (size_t i = 0; i < 32; i++) {
        size_t j = i % group_len, group = i / group_len % 2;

        for (size_t half = 0; half < 2; half++)
            ((uint8_t *)&f->permutation[half])[i ^ order] =
                (i - j + UBLOCK_P[f->wide][UBLOCK_ENCRYPT][half][j]) % 16 ^ order;
        for (size_t step = 0; step < 4; step++)
            for (size_t nibble = LOW; nibble <= HIGH; nibble++) {
                size_t distance = UBLOCK_ROTATION[step] + ((n == 8 ? group : nibble) == LOW);
                size_t from_group = n == 8 ? group ^ UBLOCK_ROTATION[step] % 2 : group;

                ((uint8_t *)&f->rotation[step][nibble])[i ^ order] =
                    (from_group * group_len + j / 4 * 4 + (j + distance / 2) % 4) % 16 ^ order;
            }
    }
}

/* A round key is sliced as a batch of its copies would be. */
GM_INLINE void set_key(fbs *f, const uint8_t *key, size_t key_len, size_t block_len, size_t n)
{
    uint8_t rk[GM_UBLOCK_MAX_ROUNDS + 1][64], batch[32 * MAX_REGISTERS];

    f->rounds = baseline_ublock_keys(rk, key, key_len, block_len);
    f->wide = block_len == 32;
    for (size_t r = 0; r <= f->rounds; r++) {
        for (size_t i = 0; i < sizeof batch; i++)
            batch[i] = (uint8_t)(rk[r][i % block_len * 2] << 4 | rk[r][i % block_len * 2 + 1]);
        slice(f->rk[r], batch, n, f->wide);
    }
    make_shuffles(f, n);
}

static void set_key16(void *state, const uint8_t *key, size_t key_len, size_t block_len)
{
    set_key(state, key, key_len, block_len, 16);
}

static void set_key8(void *state, const uint8_t *key, size_t key_len, size_t block_len)
{
    set_key(state, key, key_len, block_len, 8);
}

static void run16(void *state, uint8_t *out, const uint8_t *in, size_t len)
{
    encrypt_batches(state, out, in, len, 16, ((fbs *)state)->wide);
}

static void run8(void *state, uint8_t *out, const uint8_t *in, size_t len)
{
    if (((fbs *)state)->wide)
        encrypt_batches(state, out, in, len, 8, true);
    else
        encrypt_batches(state, out, in, len, 8, false);
}

const baseline baseline_fbs16 = {sizeof(fbs), 16 * sizeof(__m256i), set_key16, NULL, run16};
const baseline baseline_fbs8 = {sizeof(fbs), 8 * sizeof(__m256i), set_key8, NULL, run8};

/*
 * ZUC by tables, NOT constant-time. Each S-box is stored shifted into place for its byte of the word, so that S is four
 * look-ups and three ORs. The MACs take a word at a time, by constant-time carry-less multiplication.
 */
#include "clmul.h"
#include "zuc/zuc_lfsr.h"
#include "zuc/zuc_sbox.h"

#define AT_BYTE_0(s) 0x##s##U,
#define AT_BYTE_1(s) 0x##s##U << 8,
#define AT_BYTE_2(s) 0x##s##U << 16,
#define AT_BYTE_3(s) 0x##s##U << 24,

static const uint32_t S[4][256] = {{ZUC_S1(AT_BYTE_0)}, {ZUC_S0(AT_BYTE_1)}, {ZUC_S1(AT_BYTE_2)}, {ZUC_S0(AT_BYTE_3)}};

typedef struct {
    size_t head;
    uint32_t s15, r1, r2;
    uint32_t w; /* what F will return in the next step */
} generator;

GM_INLINE uint32_t substitute(uint32_t x)
{
    return (S[0][x & 255] | S[3][x >> 24]) | (S[1][x >> 8 & 255] | S[2][x >> 16 & 255]);
}

/* Returns the keystream word that follows the step. L1 and L2 share a sum of two rotations between two of their terms.
 */
GM_INLINE uint32_t step(generator *g, uint32_t ring[32], bool mixing)
{
    uint32_t *s = ring + g->head, s14 = g->s15;
    uint32_t w1 = g->r1 + zuc_x(s, ZUC_X1), w2 = g->r2 ^ zuc_x(s, ZUC_X2);
    uint32_t u = w1 << 16 | w2 >> 16, v = w2 << 16 | w1 >> 16;
    uint32_t eu = u ^ gm_rotl32(u, 24), ev = v ^ gm_rotl32(v, 8);

    g->r1 = substitute(eu ^ gm_rotl32(u, 2) ^ gm_rotl32(eu, 18));
    g->r2 = substitute(ev ^ gm_rotl32(v, 30) ^ gm_rotl32(ev, 14));
    s[0] = s[16] = g->s15 = zuc_feedback(s, s14, mixing ? g->w >> 1 : 0);
    g->w = (zuc_x0(g->s15, s14) ^ g->r1) + g->r2;
    g->head = (g->head + 1) % 16;
    return g->w ^ zuc_x(s + 1, ZUC_X3);
}

static void run(gm_zuc_state *state, size_t nmix, uint8_t *out, const uint8_t *in, size_t nwords, uint8_t *extra)
{
    generator g = {0, state->s[15], state->r1, state->r2, (zuc_x0(state->s[15], state->s[14]) ^ state->r1) + state->r2};
    size_t in_step = in ? 4 : 0;
    uint32_t ring[32];

    memcpy(ring, state->s, sizeof state->s);
    for (; nmix; nmix--)
        step(&g, ring, true);
    for (in = in ? in : ZUC_NO_INPUT; nwords; nwords--, in += in_step, out += 4)
        gm_store_be32(out, gm_load_be32(in) ^ step(&g, ring, false));
    if (extra)
        gm_store_be32(extra, step(&g, ring, false));
    memcpy(state->s, ring + g.head, sizeof state->s);
    state->r1 = g.r1;
    state->r2 = g.r2;
    gm_wipe(ring, sizeof ring);
}

/* With message bit i at bit i of m, the sum of the windows that start in the word k0 is the low half of m * k0 plus the
 * high half of m * k1. That high half is the low half of the reversed operands' product, reversed. */
static void hash(uint64_t sum[2], bool wide, const uint8_t *message, const uint8_t *keystream, size_t len)
{
    for (size_t half = 0; half <= wide; half++, keystream += 8) {
        uint64_t low = 0, high_reversed = 0;

        for (size_t at = 0; at < len; at += 8) {
            uint64_t m_reversed = gm_load_be64(message + at);
            low ^= gm_clmul_low(gm_reverse64(m_reversed), gm_load_be64(keystream + at));
            high_reversed ^= gm_clmul_low(m_reversed, gm_reverse64(gm_load_be64(keystream + at + 8)));
        }
        sum[half] ^= low ^ gm_reverse64(high_reversed) >> 1;
    }
}

const gm_zuc_kernel gm_zuc_portable = {
    .backend = "portable",
    .constant_time = false,
    .run = run,
    .hash = hash,
    .nlanes = 1,
};

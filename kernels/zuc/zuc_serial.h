/*
 * One ZUC stream, in constant time. The shift register runs in general registers and the FSM in one vector register,
 * whose chain of dependencies sets the pace. Its low 64 bits are R1 and then R2 ^ X2, which is already W2.
 */
#ifndef GM_ZUC_SERIAL_H
#define GM_ZUC_SERIAL_H

#include "zuc/zuc_lfsr.h"
#include "zuc/zuc_maps.h"

/*
 * L1(U) in bytes 0..3 and L2(V) in bytes 8..11, from W1 and W2 in bytes 0..7. With e = U ^ U <<< 24, L1(U) is
 * e ^ U <<< 2 ^ e <<< 18; with e = V ^ V <<< 8, L2(V) is e ^ V <<< 30 ^ e <<< 14. Each word is doubled to 64 bits, so
 * that a right shift rotates it.
 */
GM_INLINE v128 fsm_linear(v128 w)
{
    v128 x = v128_shuffle(w, (v128){6, 7, 0, 1, 6, 7, 0, 1, 2, 3, 4, 5, 2, 3, 4, 5});
    v128 e = v128_pin(x ^ v128_shuffle(w, (v128){7, 0, 1, 6, 7, 0, 1, 6, 5, 2, 3, 4, 5, 2, 3, 4}));

    return v128_pin(e ^ (v128)((v128_u64)x >> (v128_u64){30, 2})) ^ (v128)((v128_u64)e >> (v128_u64){14, 18});
}

/* FSM_SPREAD gives each of the eight bytes 16 bits, so that nibbles split in one step, and puts those for S1 where the
 * inversion will move them to their places in R1 and R2. FSM_GATHER brings those for S0 into the gaps between. */
#if GM_FIELD_AES
static const v128 FSM_SPREAD = {0, ZERO, 1, ZERO, 8, ZERO, 3, ZERO, 9, ZERO, 2, ZERO, 11, ZERO, 10, ZERO};
static const v128 FSM_GATHER = {ZERO, 2, ZERO, 6, ZERO, 8, ZERO, 12, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO};
#else
static const v128 FSM_SPREAD = {0, ZERO, 2, ZERO, 8, ZERO, 10, ZERO, 1, ZERO, 3, ZERO, 9, ZERO, 11, ZERO};
static const v128 FSM_GATHER = {ZERO, 8, ZERO, 10, ZERO, 12, ZERO, 14, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO};
#endif

/* All eight bytes go through both S-boxes. The gaps come out of S1 as S1(0), which S0's last table cancels. */
GM_INLINE v128 fsm_step(v128 r, v128 x1, v128 next_x2)
{
    v128 x = v128_shuffle(fsm_linear((v128)((v128_u32)r + (v128_u32)x1)), FSM_SPREAD);
    v128 l = x & 15, h = v128_sparse_high_nibbles(x);
    v128 inverse = v128_invert(v128_map_sparse(x, &ZUC_S1_ENTER));

    h ^= v128_shuffle(v128_load(ZUC_S0_P1), l);
    l ^= v128_shuffle(v128_load(ZUC_S0_P2), h);
    v128 s0 = (h + h) ^ v128_shuffle(v128_load(ZUC_S0_LAST) ^ ZUC_S1_LEAVE.constant, l);

    s0 = v128_pin(v128_shuffle(s0, FSM_GATHER) ^ next_x2);
    return v128_pin(v128_map_inverse_sparse(inverse, &ZUC_S1_LEAVE)) ^ s0;
}

/* x[i] is zuc_x(s, i) in its high half, where the FSM wants X2. Both rings are as zuc_lfsr.h describes. */
typedef struct {
    uint32_t s[32];
    uint64_t x[32];
} serial_rings;

typedef struct {
    size_t head;
    uint32_t s15;
    uint32_t w; /* what F will return in the next step */
    v128 r;
} serial_generator;

GM_INLINE uint32_t serial_output(uint64_t r1_r2, uint32_t s15, uint32_t s14)
{
    return (zuc_x0(s15, s14) ^ (uint32_t)r1_r2) + (uint32_t)(r1_r2 >> 32);
}

/* Returns the keystream word that follows the step. */
GM_INLINE uint32_t serial_step(serial_generator *g, serial_rings *rings, bool mixing)
{
    uint32_t *s = rings->s + g->head, s14 = g->s15, x1;
    uint64_t *x = rings->x + g->head;

    memcpy(&x1, (const uint8_t *)&x[ZUC_X1] + 4, sizeof x1);
    g->r = fsm_step(g->r, (v128)(v128_u32){x1}, (v128)(v128_u64){x[ZUC_X2 + 1]});
    s[0] = s[16] = g->s15 = zuc_feedback(s, s14, mixing ? g->w >> 1 : 0);
    x[0] = x[16] = (uint64_t)zuc_x(s, 16) << 32;
    GM_BARRIER("+m", *rings);
    g->w = serial_output(((v128_u64)g->r)[0] ^ x[ZUC_X2 + 1], g->s15, s14);
    g->head = (g->head + 1) % 16;
    return g->w ^ (uint32_t)(x[ZUC_X3 + 1] >> 32);
}

static void zuc_run(gm_zuc_state *state, size_t nmix, uint8_t *out, const uint8_t *in, size_t nwords, uint8_t *extra)
{
    uint64_t r1_r2 = (uint64_t)state->r2 << 32 | state->r1;
    serial_generator g = {0, state->s[15], serial_output(r1_r2, state->s[15], state->s[14]), {0}};
    size_t in_step = in ? 4 : 0;
    serial_rings rings;

    GM_UNROLLED (i, 16) {
        rings.s[i] = gm_pin32(state->s[i]); /* word by word, as they were just stored */
        if (i > ZUC_X3)
            rings.x[i] = (uint64_t)zuc_x(rings.s, i) << 32;
    }
    g.r = (v128)(v128_u64){r1_r2 ^ rings.x[ZUC_X2]};
    for (; nmix; nmix--)
        serial_step(&g, &rings, true);
    for (in = in ? in : ZUC_NO_INPUT; nwords; nwords--, in += in_step, out += 4)
        gm_store_be32(out, gm_load_be32(in) ^ serial_step(&g, &rings, false));
    if (extra)
        gm_store_be32(extra, serial_step(&g, &rings, false));

    r1_r2 = ((v128_u64)g.r)[0] ^ rings.x[g.head + ZUC_X2];
    memcpy(state->s, rings.s + g.head, sizeof state->s);
    state->r1 = (uint32_t)r1_r2;
    state->r2 = (uint32_t)(r1_r2 >> 32);
    gm_wipe(&rings, sizeof rings);
}

#endif

/*
 * Many ZUC streams, one in each 32-bit element, in constant time. The cells and their reorganised bits sit in rings,
 * as zuc_lfsr.h describes.
 */
#ifndef GM_ZUC_LANES_H
#define GM_ZUC_LANES_H

#include "zuc/zuc_lfsr.h"
#include "zuc/zuc_maps.h"

/* The FSM is one long chain of dependencies, so two sets of lanes take turns where there are streams for both. */
enum { SET_LANES = VEC_LEN / 4, MAX_SETS = SET_LANES < GM_ZUC_MAX_LANES ? 2 : 1 };

typedef uint32_t lane_row[GM_ZUC_MAX_LANES];

GM_INLINE vec_u32 row_load(const uint32_t *row, size_t set)
{
    return (vec_u32)vec_load(row + SET_LANES * set);
}

GM_INLINE void row_store(uint32_t *row, size_t set, vec_u32 x)
{
    vec_store(row + SET_LANES * set, (vec)x);
}

/*
 * Delayed reduction without 64-bit elements. The sum v of the six terms, one of them s0 + u, is known modulo 2^32.
 * Adding the terms with their low 28 bits dropped gives q, which falls short of v / 2^31 by less than 1 + 6/8. So
 * v - q * p is below 2^32, and one fold finishes. It is positive, so the fold never gives 0.
 */
GM_INLINE vec_u32 lanes_feedback(lane_row *s, size_t set, vec_u32 s15, vec_u32 u)
{
    vec_u32 s0 = row_load(s[0], set), s4 = row_load(s[4], set), s10 = row_load(s[10], set), s13 = row_load(s[13], set);
    vec_u32 v = (s0 << 8) + ((s4 + s10 + s10) << 20) + (s13 << 17) + (s15 << 15) + (s0 + u);
    vec_u32 q = ((s0 >> 20) + (s4 >> 8) + (s10 >> 7) + (s13 >> 11) + (s15 >> 13) + ((s0 + u) >> 28)) >> 3;

    v = (v + q) ^ q << 31;
    return (v & ZUC_P) + (v >> 31);
}

GM_INLINE vec_u32 lanes_x(vec_u32 cell, vec_u32 two_before)
{
    return (cell << 16) + (two_before >> 15);
}

GM_INLINE vec lanes_s0(vec x)
{
    vec l = x & 15, h = x >> 4;

    h ^= vec_lookup(v128_load(ZUC_S0_P1), l);
    l ^= vec_lookup(v128_load(ZUC_S0_P2), h);
    return (h + h) ^ vec_lookup(v128_load(ZUC_S0_LAST), l);
}

/* The index that shuffles every word as `bytes`, little-endian, says. */
GM_INLINE v128 in_each_word(uint32_t bytes)
{
    return (IOTA & 12) + v128_splat32(bytes);
}

/* The same, for words in which the half that `moved` masks has been through the inversion. */
GM_INLINE v128 after_inversion(uint32_t bytes, uint32_t moved)
{
    v128 mask = v128_splat32(moved);

    return v128_shuffle((INVERSION_MOVES & mask) | (IOTA & ~mask), in_each_word(bytes));
}

typedef enum { NONE_MIX, SOME_MIX, ALL_MIX } lane_mixing;

/* One set of lanes, in the course of a step. */
typedef struct {
    vec_u32 r1, r2;
    vec_u32 x0, w; /* X0, and what F returns, in the next step */
    vec s0, s1;    /* the bytes of R1 and R2 on their way through each S-box */
} lane_set;

/*
 * Blends give U and V with their halves swapped. L1 and L2, factored as in zuc_serial.h, commute with that, and the
 * shuffles around the S-boxes undo it. Those shuffles pair up the bytes of each word by S-box, so that one vector takes
 * all the bytes for S0 and another all those for S1.
 */
GM_INLINE void lanes_linear(lane_set *f, vec_u32 x1, vec_u32 x2)
{
    vec w1 = (vec)(f->r1 + x1), w2 = (vec)(f->r2 ^ x2);
    vec u = vec_blend16(w1, w2), eu = u ^ vec_rotl32(u, 24);
    vec v = vec_blend16(w2, w1), ev = v ^ vec_rotl32(v, 8);

    u = vec_pick(eu ^ vec_rotl32(u ^ vec_rotl32(eu, 16), 2), in_each_word(0x01030002));
    v = vec_pick(ev ^ vec_rotl32(v ^ vec_rotl32(ev, 16), 30), in_each_word(0x00020103));
    f->s1 = vec_in_order(vec_blend16(u, v));
    f->s0 = vec_in_order(vec_blend16(v, u));
}

GM_INLINE void lanes_start_sboxes(lane_set *f)
{
    f->s1 = vec_in_order(vec_invert(vec_map(f->s1, &ZUC_S1_ENTER)));
    f->s0 = vec_in_order(lanes_s0(f->s0));
}

GM_INLINE void lanes_finish_sboxes(lane_set *f)
{
    vec s1 = vec_map_inverse(f->s1, &ZUC_S1_LEAVE);

    f->r1 = (vec_u32)vec_in_order(vec_pick(vec_blend16(s1, f->s0), after_inversion(0x03010200, 0x0000ffff)));
    f->r2 = (vec_u32)vec_in_order(vec_pick(vec_blend16(f->s0, s1), after_inversion(0x01030002, 0xffff0000)));
}

GM_INLINE vec_u32 lanes_x0(vec_u32 s15, vec_u32 s14)
{
    return (vec_u32)vec_in_order(vec_blend16((vec)s14, (vec)(s15 + s15)));
}

GM_INLINE void lanes_shift(gm_zuc_lanes *lanes, size_t head, lane_set *f, size_t set, lane_mixing mixing)
{
    lane_row *s = lanes->s + head, *y = lanes->y + head;
    vec_u32 s15 = row_load(s[15], set), u = mixing == NONE_MIX ? (vec_u32){0} : f->w >> 1;

    if (mixing == SOME_MIX)
        u &= row_load(lanes->mixing, set);

    vec_u32 cell = lanes_feedback(s, set, s15, u), x = lanes_x(cell, row_load(s[14], set));

    GM_UNROLLED (copy, 2) {
        row_store(s[16 * copy], set, cell);
        row_store(y[16 * copy], set, x);
    }
    f->x0 = lanes_x0(cell, s15);
}

/* Leaves the keystream words that follow the step in `words`. The stages are dealt out so that each wait in the FSM's
 * chain has other work beside it, and the fences hold them in that order. */
GM_INLINE void lanes_step(gm_zuc_lanes *lanes, size_t head, lane_set *f, size_t nsets, lane_mixing mixing,
                          uint32_t *words)
{
    lane_row *y = lanes->y + head;

    GM_UNROLLED (set, nsets) {
        lanes_linear(&f[set], row_load(y[ZUC_X1], set), row_load(y[ZUC_X2], set));
        GM_FENCE();
        lanes_shift(lanes, head, &f[set], set, mixing);
        GM_FENCE();
    }
    GM_UNROLLED (set, nsets) {
        lanes_start_sboxes(&f[set]);
        GM_FENCE();
    }
    GM_UNROLLED (set, nsets) {
        lanes_finish_sboxes(&f[set]);
        f[set].w = (f[set].x0 ^ f[set].r1) + f[set].r2;
        if (mixing != ALL_MIX)
            row_store(words, set, f[set].w ^ row_load(y[ZUC_X3 + 1], set));
        GM_FENCE();
    }
}

/* Four words of each stream make one lane of a transposed vector. */
GM_INLINE void lanes_write(uint8_t *out, const gm_zuc_lanes *lanes, size_t set)
{
    vec words[GM_ZUC_LANE_STEPS];

    GM_UNROLLED (i, GM_ZUC_LANE_STEPS)
        words[i] = vec_pick((vec)row_load(lanes->words[i], set), REVERSE32);
    vec_transpose32(words);
    GM_UNROLLED (i, GM_ZUC_LANE_STEPS)
        GM_UNROLLED (lane, VEC_LANES)
            v128_store(out + (SET_LANES * set + 4 * lane + i) * GM_ZUC_LANE_STRIDE, vec_lane(words[i], lane));
}

GM_INLINE void lanes_loop(gm_zuc_lanes *lanes, lane_set *f, size_t nsets, lane_mixing mixing, size_t head, uint8_t *out,
                          size_t nsteps)
{
    for (size_t done = 0; done < nsteps; done += GM_ZUC_LANE_STEPS) {
        GM_UNROLLED (i, GM_ZUC_LANE_STEPS)
            lanes_step(lanes, (head + done) % 16 + i, f, nsets, mixing, lanes->words[i]);
        if (mixing != ALL_MIX)
            GM_UNROLLED (set, nsets)
                lanes_write(out + 4 * done, lanes, set);
    }
}

GM_INLINE void run_sets(gm_zuc_lanes *lanes, size_t nsets, size_t nmix, uint8_t *out, size_t nsteps)
{
    size_t last_head = (nmix + nsteps) % 16;
    lane_set f[MAX_SETS];
    uint32_t any_mixing = 0;

    GM_UNROLLED (lane, nsets * SET_LANES)
        any_mixing |= lanes->mixing[lane];
    GM_UNROLLED (set, nsets) {
        GM_UNROLLED (i, 16)
            if (i > ZUC_X3)
                row_store(lanes->y[i], set, lanes_x(row_load(lanes->s[i], set), row_load(lanes->s[i - 2], set)));
        f[set].r1 = row_load(lanes->r1, set);
        f[set].r2 = row_load(lanes->r2, set);
        f[set].w = (lanes_x0(row_load(lanes->s[15], set), row_load(lanes->s[14], set)) ^ f[set].r1) + f[set].r2;
    }
    lanes_loop(lanes, f, nsets, ALL_MIX, 0, NULL, nmix);
    if (any_mixing)
        lanes_loop(lanes, f, nsets, SOME_MIX, nmix, out, nsteps);
    else
        lanes_loop(lanes, f, nsets, NONE_MIX, nmix, out, nsteps);
    GM_UNROLLED (set, nsets) {
        if (last_head)
            GM_UNROLLED (i, 16)
                row_store(lanes->s[i], set, row_load(lanes->s[last_head + i], set));
        row_store(lanes->r1, set, f[set].r1);
        row_store(lanes->r2, set, f[set].r2);
    }
}

static void zuc_run_lanes(gm_zuc_lanes *lanes, size_t nbusy, size_t nmix, uint8_t *out, size_t nsteps)
{
    if (MAX_SETS > 1 && nbusy > SET_LANES)
        run_sets(lanes, MAX_SETS, nmix, out, nsteps);
    else
        run_sets(lanes, 1, nmix, out, nsteps);
}

#endif

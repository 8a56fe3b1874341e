/*
 * SM4 on many blocks, in constant time. sm4_basis.h explains the maps. There are two layouts:
 *
 * By words, for short messages: a vector holds the same word of 4 blocks a lane, and L's rotations are shuffles.
 * By byte slices: a vector holds the same byte of 16 blocks a lane, and the rotations are free.
 *
 * A round is one long chain of dependencies, so each layout can keep several batches in flight.
 */
#ifndef GM_SM4_VECTOR_H
#define GM_SM4_VECTOR_H

#include "sm4/sm4_serial.h"

enum { WORDS_LEN = 4 * VEC_LEN, SLICES_LEN = 16 * VEC_LEN, MAX_WORD_WAYS = 3, MAX_SLICE_WAYS = 2 };

/* rotation[n] undoes the moves of the inversion, and rotates each word left by n bytes. */
GM_INLINE vec word_rotated(vec x, const vec *rotation, unsigned n)
{
    return n || GM_FIELD_AES ? vec_shuffle(x, rotation[n]) : x;
}

/* Stage by stage across the batches, so that the scheduler always has work that is ready. */
GM_INLINE void word_round(vec x[][4], size_t ways, size_t r, vec rk, const vec *rotation)
{
    vec p[MAX_WORD_WAYS], s[MAX_WORD_WAYS];

    GM_UNROLLED (way, ways)
        p[way] =
            vec_in_order(vec_invert(vec_pin(x[way][(r + 1) % 4] ^ x[way][(r + 2) % 4] ^ rk) ^ x[way][(r + 3) % 4]));
    GM_UNROLLED (way, ways) {
        s[way] = vec_in_order(vec_map_inverse(p[way], &SM4_R));
        p[way] = vec_in_order(vec_map_inverse(p[way], &SM4_P));
    }
    GM_UNROLLED (way, ways) {
        vec early = vec_pin(x[way][r] ^ word_rotated(s[way], rotation, 3)) ^ word_rotated(p[way], rotation, 0),
            q = p[way] ^ s[way];
        x[way][r] = vec_in_order(vec_xor3(vec_pin(early), word_rotated(q, rotation, 1), word_rotated(q, rotation, 2)));
    }
}

GM_INLINE void by_words(const gm_sm4 *sm4, size_t order, uint8_t *out, const uint8_t *in, const uint8_t *mask,
                        size_t len, size_t ways)
{
    vec x[MAX_WORD_WAYS][4], rotation[4];

    /* The barriers leave these in memory, or the compiler would spill the state to make room for them. */
    GM_UNROLLED (n, 4)
        rotation[n] = vec_broadcast(v128_shuffle(INVERSION_MOVES, byte_rotation(n)));
    GM_BARRIER("+m", rotation);

    GM_UNROLLED (way, ways) {
        GM_UNROLLED (i, 4)
            x[way][i] = vec_map(batch_load(in, len, 4 * way + i), &SM4_ENTER);
        vec_transpose32(x[way]);
    }
    for (size_t first = 0; first < GM_SM4_ROUNDS; first += 4)
        GM_UNROLLED (r, 4) {
            word_round(x, ways, r, vec_splat32(sm4->rk[(first + r) ^ order]), rotation);
            GM_FENCE();
        }
    GM_UNROLLED (way, ways) {
        vec y[4] = {x[way][3], x[way][2], x[way][1], x[way][0]};

        vec_transpose32(y);
        GM_UNROLLED (i, 4)
            batch_store(out, mask, len, 4 * way + i, vec_map(y[i], &SM4_LEAVE));
    }
}

/* x[w][j] is byte j of word w. */
typedef struct {
    vec x[4][4];
} sm4_slices;

GM_INLINE void slices_load(sm4_slices *slices, const uint8_t *in, size_t len, size_t first)
{
    for (size_t r = 0; r < 4; r++) {
        vec v[4];

        GM_UNROLLED (g, 4)
            v[g] = vec_map(batch_load(in, len, first + 4 * g + r), &SM4_ENTER);
        vec_transpose8(v);
        GM_UNROLLED (w, 4)
            slices->x[w][r] = v[w];
    }
    GM_UNROLLED (w, 4)
        vec_transpose8(slices->x[w]);
}

GM_INLINE void slices_store(uint8_t *out, const uint8_t *mask, size_t len, size_t first, sm4_slices *slices)
{
    GM_UNROLLED (j, 4) {
        vec v[4];

        GM_UNROLLED (w, 4)
            v[w] = slices->x[3 - w][j];
        vec_transpose8(v);
        GM_UNROLLED (g, 4)
            slices->x[g][j] = v[g];
    }
    for (size_t g = 0; g < 4; g++) {
        vec v[4] = {slices->x[g][0], slices->x[g][1], slices->x[g][2], slices->x[g][3]};

        vec_transpose8(v);
        GM_UNROLLED (r, 4)
            batch_store(out, mask, len, first + 4 * g + r, vec_map(v[r], &SM4_LEAVE));
    }
}

/* With e[i] = R(y[i]) ^ P(y[i+3]), byte i of the round function is the sum of the other three e. */
GM_INLINE void slices_round(sm4_slices *slices, size_t r, const uint32_t rk[4])
{
    vec y[4], p[4], e[4];

    GM_UNROLLED (j, 4) {
        vec older = vec_xor3(vec_splat32(rk[j]), slices->x[(r + 1) % 4][j], slices->x[(r + 2) % 4][j]);
        y[j] = vec_in_order(vec_unmove(vec_invert(vec_pin(older) ^ slices->x[(r + 3) % 4][j])));
    }
    GM_UNROLLED (j, 4) {
        p[j] = vec_in_order(vec_map_inverse(y[j], &SM4_P));
        e[j] = vec_in_order(vec_map_inverse(y[j], &SM4_R));
        if (j > 0)
            e[j] = vec_pin(e[j] ^ p[j - 1]);
    }
    e[0] = vec_pin(e[0] ^ p[3]);

    vec inner = vec_pin(e[1] ^ e[2]), outer = vec_pin(e[0] ^ e[3]);

    GM_UNROLLED (j, 4)
        slices->x[r][j] = vec_xor3(slices->x[r][j], e[3 - j], j % 3 ? outer : inner);
}

/* Two batches do not fit in 16 registers. The fence leaves them in memory, where the compiler would shuffle spills. */
GM_INLINE void by_slices(const gm_sm4 *sm4, size_t order, uint8_t *out, const uint8_t *in, const uint8_t *mask,
                         size_t len, sm4_slices *slices, size_t ways)
{
    for (size_t way = 0; way < ways; way++)
        slices_load(&slices[way], in, len, 16 * way);
    for (size_t first = 0; first < GM_SM4_ROUNDS; first += 4)
        GM_UNROLLED (r, 4)
            GM_UNROLLED (way, ways) {
                slices_round(&slices[way], r, sm4->sliced_rk[(first + r) ^ order]);
                if (ways > 1 && VEC_NREGISTERS == 16)
                    GM_FENCE();
            }
    for (size_t way = 0; way < ways; way++)
        slices_store(out, mask, len, 16 * way, &slices[way]);
}

/* Up to MAX_WORD_WAYS * WORDS_LEN bytes. */
GM_NOINLINE void sm4_short(const gm_sm4 *sm4, size_t order, uint8_t *out, const uint8_t *in, const uint8_t *mask,
                           size_t len)
{
    if (len > (size_t)2 * WORDS_LEN)
        by_words(sm4, order, out, in, mask, len, 3);
    else if (len > WORDS_LEN)
        by_words(sm4, order, out, in, mask, len, 2);
    else
        by_words(sm4, order, out, in, mask, len, 1);
}

/* Takes all of the message but a tail that suits sm4_short(), and returns how much that was. */
GM_NOINLINE size_t sm4_long(const gm_sm4 *sm4, size_t order, uint8_t *out, const uint8_t *in, const uint8_t *mask,
                            size_t len)
{
    sm4_slices slices[MAX_SLICE_WAYS];
    size_t at = 0;

    for (; at + SLICES_LEN < len; at += sizeof slices)
        by_slices(sm4, order, out + at, in + at, mask_after(mask, at), len - at, slices, 2);
    if (at + (size_t)MAX_WORD_WAYS * WORDS_LEN < len) {
        by_slices(sm4, order, out + at, in + at, mask_after(mask, at), len - at, slices, 1);
        at = len;
    }
    gm_wipe(slices, sizeof slices);
    return gm_min(at, len);
}

GM_INLINE void sm4_parallel(const gm_block *block, size_t order, uint8_t *out, const uint8_t *in, const uint8_t *mask,
                            size_t len)
{
    const gm_sm4 *sm4 = (const gm_sm4 *)block;
    size_t at = len > (size_t)MAX_WORD_WAYS * WORDS_LEN ? sm4_long(sm4, order, out, in, mask, len) : 0;

    if (len - at == GM_SM4_BLOCK_LEN)
        sm4_one_block(sm4, order, out + at, in + at, mask_after(mask, at));
    else if (at < len)
        sm4_short(sm4, order, out + at, in + at, mask_after(mask, at), len - at);
}

enum { SM4_BATCH_NBLOCKS = MAX_SLICE_WAYS * SLICES_LEN / GM_SM4_BLOCK_LEN, SM4_CONSTANT_TIME = true };
#include "sm4/sm4_row.h"

#endif

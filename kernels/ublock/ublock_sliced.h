/*
 * uBlock on many blocks, bitsliced into 16 vectors as in Gong et al., "FBS-uBlock: Flexible Bit Slicing Optimization
 * Method of uBlock Algorithm". A vector holds one of the 8 bits of every byte of one half; each of its bytes is one
 * byte position of 8 blocks. The S-box is a circuit across vectors, and the rotations and permutations are byte
 * shuffles.
 *
 * Two things are ours. PL is never applied: the bytes stay where they are, and each round has its keys and its shuffles
 * in the order that the bytes have drifted into. And the S-box leaves out its complements, which the next key supplies.
 *
 * Half a batch is folded into 8 vectors: in place of the other blocks, a vector has the high nibbles' bit beside the
 * low nibbles'. That is within each lane for 16-byte blocks, and in the second half of the lanes for 32-byte ones. The
 * same keys and shuffles serve. Below, `fold` is the width of a folded batch's blocks, and 0 for a whole batch.
 */
#ifndef GM_UBLOCK_SLICED_H
#define GM_UBLOCK_SLICED_H

#include "ublock/ublock_narrow.h"

enum { SLICED_LEN = 16 * VEC_LEN, FOLDED_LEN = SLICED_LEN / 2 };

/* In a half, vectors 0 to 3 are the low nibbles' bits and 4 to 7 the high nibbles'. */
enum { LOW = 0, HIGH = 4 };

typedef struct {
    vec rotate[3]; /* each word left by 1, 2 and 3 bytes */
    vec move[2];   /* by direction: PR and then the inverse of PL, which keeps the right half in step with the left */
    v128 key[2][8];
} sliced_round;

/* A last entry has the final key, and in move[] the shuffles out of the drifted order and into it. */
_Static_assert((GM_UBLOCK_MAX_ROUNDS + 1) * sizeof(sliced_round) + VEC_LEN <= GM_UBLOCK_SLICED_LEN, "no room");

/* With 16-byte blocks, a lane has two halves side by side. */
GM_INLINE v128 byte_permutation(const gm_block *block, ublock_direction direction, size_t side)
{
    v128 p = v128_load(UBLOCK_P[block->block_len == 32][direction][side]);

    return block->block_len == 32 ? p : v128_shuffle(p, IOTA & 7) + (IOTA & 8);
}

/* The bytes of one half of a round key, as byte_permutation() numbers them. */
GM_INLINE v128 half_key(const gm_ublock *ublock, size_t r, size_t side)
{
    size_t width = ublock->block.block_len / 16;

    return vec_lane(pack_nibbles(narrow_key(ublock, r, side, 0, width), narrow_key(ublock, r, side, width - 1, width)),
                    0);
}

/* Place i holds byte at[i] of a half, and byte j is in place where[j]. The circuit gives S(x) ^ 7, and the linear layer
 * takes all sevens to all sevens, so every key but the first adds 0x77. */
static void slice_keys(sliced_round *round, const gm_ublock *ublock)
{
    const gm_block *block = &ublock->block;
    v128 at = IOTA, where = IOTA;

    for (size_t r = 0;; r++, round++) {
        GM_UNROLLED (side, 2) {
            v128 key = v128_shuffle(half_key(ublock, r, side), at) ^ (uint8_t)(r ? 0x77 : 0);

            GM_UNROLLED (bit, 8)
                round->key[side][bit] = (v128)((key & (uint8_t)(1 << bit)) == (uint8_t)(1 << bit));
        }
        if (r == ublock->rounds)
            break;

        v128 next_at = v128_shuffle(byte_permutation(block, UBLOCK_DECRYPT, LEFT), at);
        v128 next_where = v128_shuffle(where, byte_permutation(block, UBLOCK_ENCRYPT, LEFT));

        GM_UNROLLED (i, 3)
            round->rotate[i] = vec_broadcast(v128_shuffle(where, v128_shuffle(byte_rotation(i + 1), at)));
        round->move[UBLOCK_ENCRYPT] =
            vec_broadcast(v128_shuffle(where, v128_shuffle(byte_permutation(block, UBLOCK_ENCRYPT, RIGHT), next_at)));
        round->move[UBLOCK_DECRYPT] =
            vec_broadcast(v128_shuffle(next_where, v128_shuffle(byte_permutation(block, UBLOCK_DECRYPT, RIGHT), at)));
        at = next_at;
        where = next_where;
    }
    round->move[UBLOCK_ENCRYPT] = vec_broadcast(where);
    round->move[UBLOCK_DECRYPT] = vec_broadcast(at);
}

/* The rounds are aligned within the key object, so a copy at another address may have to make them again. */
GM_INLINE const sliced_round *sliced_rounds_of(gm_ublock *ublock)
{
    size_t offset = offsetof(gm_ublock, sliced) + (-(uintptr_t)ublock->sliced & (VEC_LEN - 1));
    sliced_round *rounds = (sliced_round *)((uint8_t *)ublock + offset);

    if (ublock->sliced_at != offset) {
        slice_keys(rounds, ublock);
        ublock->sliced_at = offset;
        ublock->block.used_len = offsetof(gm_ublock, sliced) + VEC_LEN + (ublock->rounds + 1) * sizeof *rounds;
    }
    return rounds;
}

/* Regrouped sums cost spills where the state fills the registers. Elsewhere they become three-way XORs. */
GM_INLINE vec sliced_pin(vec x)
{
    return VEC_NREGISTERS == 16 ? vec_pin(x) : x;
}

/* Sorts a pair of vectors of whole blocks into left and right halves, or back. */
GM_INLINE void sort_halves(vec pair[2], size_t width, bool back)
{
    vec a = pair[0], b = pair[1];

    if (width == 1) {
        pair[0] = vec_zip64_low(a, b);
        pair[1] = vec_zip64_high(a, b);
    } else if (back) {
        vec_zip_lanes(pair);
    } else {
        vec_unzip_lanes(pair);
    }
}

/* Joins two vectors that repeat themselves, one for the low nibbles and one for the high. */
GM_INLINE vec fold_pair(vec low, vec high, size_t fold)
{
    vec pair[2] = {low, high};

    sort_halves(pair, fold, false);
    return pair[0];
}

GM_INLINE vec sliced_key(const sliced_round *round, size_t side, size_t i, size_t fold)
{
    vec key = vec_broadcast(round->key[side][i]);

    return fold ? fold_pair(key, vec_broadcast(round->key[side][HIGH + i]), fold) : key;
}

GM_INLINE void sliced_add_key(vec x[2][8], const sliced_round *round, size_t side, size_t first, size_t fold)
{
    GM_UNROLLED (bit, 4)
        x[side][first + bit] = sliced_pin(x[side][first + bit] ^ sliced_key(round, side, first + bit, fold));
}

/* Each step is its own inverse. */
GM_INLINE void sliced_sbox(vec x[4], ublock_direction direction)
{
    GM_UNROLLED (i, 4)
        switch (direction == UBLOCK_ENCRYPT ? i : 3 - i) {
        case 0:
            x[3] = sliced_pin(x[3] ^ (x[1] | x[2]));
            break;
        case 1:
            x[0] = sliced_pin(x[0] ^ vec_and_not(x[2], x[3]));
            break;
        case 2:
            x[2] = sliced_pin(x[2] ^ vec_and_not(x[1], x[0]));
            break;
        default:
            x[1] = sliced_pin(x[1] ^ vec_and_not(x[0], x[3]));
        }
}

GM_INLINE vec sliced_rotation(const sliced_round *round, size_t nbytes)
{
    return nbytes ? round->rotate[nbytes - 1] : vec_broadcast(IOTA);
}

/* One bit of `to` gains the same bit of `from`, rotated left by n nibbles. An odd n trades high nibbles for low. */
GM_INLINE void sliced_add(vec *to, const vec *from, size_t n, const sliced_round *round, size_t fold)
{
    vec for_low = sliced_rotation(round, (n + 1) / 2), for_high = sliced_rotation(round, n / 2);
    vec low = from[n % 2 && !fold ? HIGH : LOW];

    if (fold && n % 2) {
        for_low = fold_pair(fold == 1 ? for_low + 8 : for_low, for_high, fold);
        low = fold == 1 ? low : vec_swap_lanes(low);
    }
    to[LOW] = sliced_pin(to[LOW] ^ (n ? vec_shuffle(low, for_low) : low));
    if (!fold) {
        vec high = from[n % 2 ? LOW : HIGH];
        to[HIGH] = sliced_pin(to[HIGH] ^ (n > 1 ? vec_shuffle(high, for_high) : high));
    }
}

GM_INLINE void sliced_move(vec *right, vec move, size_t fold)
{
    right[LOW] = vec_shuffle(right[LOW], move);
    if (!fold)
        right[HIGH] = vec_shuffle(right[HIGH], move);
}

/* The fences, here and between S-boxes, keep the compiler from starting more work than 16 registers can hold. */
GM_INLINE void sliced_linear(vec x[2][8], const sliced_round *round, ublock_direction direction, size_t fold)
{
    bool encrypt = direction == UBLOCK_ENCRYPT;

    GM_UNROLLED (n, 4) {
        size_t bit = encrypt ? n : (n + 3) % 4; /* the inverse S-box starts from bits 3, 0 and 1 */

        if (!encrypt)
            sliced_move(&x[RIGHT][bit], round->move[direction], fold);
        GM_UNROLLED (i, 6) {
            size_t step = encrypt ? i : 5 - i;
            sliced_add(&x[1 - step % 2][bit], &x[step % 2][bit], step % 5 ? UBLOCK_ROTATION[step - 1] : 0, round, fold);
        }
        if (encrypt)
            sliced_move(&x[RIGHT][bit], round->move[direction], fold);
        if (!fold)
            GM_FENCE();
    }
}

GM_INLINE void sliced_last_key(vec x[2][8], const sliced_round *last, ublock_direction direction, size_t fold)
{
    size_t nvecs = fold ? 4 : 8;

    GM_UNROLLED (side, 2)
        GM_UNROLLED (i, nvecs) {
            vec key = sliced_key(last, side, i, fold), move = last->move[direction];
            x[side][i] =
                direction == UBLOCK_ENCRYPT ? vec_shuffle(x[side][i] ^ key, move) : vec_shuffle(x[side][i], move) ^ key;
        }
}

GM_INLINE void sliced_rounds(vec x[2][8], const sliced_round *rounds, size_t nrounds, ublock_direction direction,
                             size_t fold)
{
    size_t nsboxes = fold ? 2 : 4;

    if (direction == UBLOCK_DECRYPT)
        sliced_last_key(x, rounds + nrounds, direction, fold);
    for (size_t r = 0; r < nrounds; r++) {
        const sliced_round *round = &rounds[direction == UBLOCK_ENCRYPT ? r : nrounds - 1 - r];

        if (direction == UBLOCK_DECRYPT)
            sliced_linear(x, round, direction, fold);
        GM_UNROLLED (i, nsboxes) {
            size_t side = i % 2, first = i / 2 ? HIGH : LOW;

            if (direction == UBLOCK_DECRYPT)
                sliced_sbox(&x[side][first], direction);
            sliced_add_key(x, round, side, first, fold);
            if (direction == UBLOCK_ENCRYPT)
                sliced_sbox(&x[side][first], direction);
            GM_FENCE();
        }
        if (direction == UBLOCK_ENCRYPT)
            sliced_linear(x, round, direction, fold);
    }
    if (direction == UBLOCK_ENCRYPT)
        sliced_last_key(x, rounds + nrounds, direction, fold);
}

/* Transposes the 8x8 bits in each byte position. */
GM_INLINE void transpose_bits(vec x[8])
{
    static const uint8_t MASK[3] = {0x55, 0x33, 0x0f};

    GM_UNROLLED (pass, 3)
        GM_UNROLLED (i, 8) {
            unsigned distance = 1U << pass;
            if (i & distance)
                continue;
            vec differ = (vec_shr32(x[i], distance) ^ x[i + distance]) & MASK[pass];
            x[i + distance] ^= differ;
            x[i] ^= vec_shl32(differ, distance);
        }
}

GM_INLINE void sliced_crypt(vec state[2][8], const sliced_round *rounds, size_t nrounds, ublock_direction direction)
{
    vec x[2][8];

    GM_UNROLLED (side, 2) {
        GM_UNROLLED (i, 8)
            x[side][i] = state[side][i];
        transpose_bits(x[side]);
    }
    sliced_rounds(x, rounds, nrounds, direction, 0);
    GM_UNROLLED (side, 2) {
        transpose_bits(x[side]);
        GM_UNROLLED (i, 8)
            state[side][i] = x[side][i];
    }
}

GM_NOINLINE void sliced_batch(vec state[2][8], const sliced_round *rounds, size_t nrounds, ublock_direction direction)
{
    if (direction == UBLOCK_ENCRYPT)
        sliced_crypt(state, rounds, nrounds, UBLOCK_ENCRYPT);
    else
        sliced_crypt(state, rounds, nrounds, UBLOCK_DECRYPT);
}

/* Up to FOLDED_LEN bytes. */
GM_INLINE void ublock_folded(gm_ublock *ublock, ublock_direction direction, size_t width, uint8_t *out,
                             const uint8_t *in, const uint8_t *mask, size_t len)
{
    const sliced_round *rounds = sliced_rounds_of(ublock);
    vec bits[8], x[2][8];

    GM_UNROLLED (i, 8)
        bits[i] = batch_load(in, len, i);
    transpose_bits(bits);
    GM_UNROLLED (i, 4) {
        vec pair[2] = {bits[LOW + i], bits[HIGH + i]};

        sort_halves(pair, width, false);
        GM_UNROLLED (side, 2)
            x[side][i] = pair[side];
    }
    sliced_rounds(x, rounds, ublock->rounds, direction, width);
    GM_UNROLLED (i, 4) {
        vec pair[2] = {x[LEFT][i], x[RIGHT][i]};

        sort_halves(pair, width, true);
        bits[LOW + i] = pair[0];
        bits[HIGH + i] = pair[1];
    }
    transpose_bits(bits);
    GM_UNROLLED (i, 8)
        batch_store(out, mask, len, i, bits[i]);
}

/* Takes batches until at most tail_len bytes are left, and returns how much it took. */
GM_INLINE size_t ublock_sliced(gm_ublock *ublock, ublock_direction direction, size_t width, uint8_t *out,
                               const uint8_t *in, const uint8_t *mask, size_t len, size_t tail_len)
{
    const sliced_round *rounds = sliced_rounds_of(ublock);
    vec state[2][8];
    size_t at = 0;

    for (; at + tail_len < len; at += SLICED_LEN) {
        GM_UNROLLED (i, 8) {
            vec pair[2] = {batch_load(in + at, len - at, 2 * i), batch_load(in + at, len - at, 2 * i + 1)};

            sort_halves(pair, width, false);
            GM_UNROLLED (side, 2)
                state[side][i] = pair[side];
        }
        sliced_batch(state, rounds, ublock->rounds, direction);
        GM_UNROLLED (i, 8) {
            vec pair[2] = {state[LEFT][i], state[RIGHT][i]};

            sort_halves(pair, width, true);
            GM_UNROLLED (j, 2)
                batch_store(out + at, mask_after(mask, at), len - at, 2 * i + j, pair[j]);
        }
    }
    gm_wipe(state, sizeof state);
    return gm_min(at, len);
}

#endif

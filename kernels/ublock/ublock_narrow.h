/*
 * uBlock for short messages and CBC encryption, and its key schedule.
 *
 * A block takes one lane, a nibble to a byte. Each half of it takes `width` vectors: one for a 16-byte block, two for a
 * 32-byte block. Every rotation is by whole nibbles, so a round is nothing but shuffles and XORs.
 */
#ifndef GM_UBLOCK_NARROW_H
#define GM_UBLOCK_NARROW_H

#include "simd/batch.h"
#include "ublock/ublock.h"

enum { LEFT, RIGHT, MAX_WIDTH = 2 };

typedef struct {
    vec half[2][MAX_WIDTH];
} narrow_state;

/* A rotation and then a byte permutation of one half: index[i][j] picks what vector i takes from vector j. */
typedef struct {
    vec index[MAX_WIDTH][MAX_WIDTH];
} narrow_move;

/* What a round does to the halves. In encryption the left half is a sum of two terms, and each has a move. */
typedef struct {
    narrow_move left, right, left_too;
} narrow_moves;

/* Makes an index pick from words that are first rotated left by n nibbles. */
GM_INLINE v128 rotated_index(v128 index, unsigned n)
{
    return (index & 0xf8) | ((index + (uint8_t)n) & 7);
}

/* Clang, if it could see the index, would make some of these two shuffles. */
GM_INLINE vec rotate_nibbles(vec x, unsigned n)
{
    return vec_shuffle(x, vec_pin(vec_broadcast(rotated_index(IOTA, n))));
}

GM_INLINE void narrow_move_init(narrow_move *move, const uint8_t p[16], unsigned rotation, size_t width)
{
    GM_UNROLLED (i, width) {
        v128 bytes = v128_shuffle(v128_load(p), (IOTA >> 1) + (uint8_t)(8 * i));
        v128 nibbles = rotated_index(bytes + bytes + (IOTA & 1), rotation);

        GM_UNROLLED (j, width) {
            v128 index = nibbles ^ (uint8_t)(16 * j);
            move->index[i][j] = vec_broadcast(index | ((v128)(index > 15) & ZERO));
        }
    }
}

GM_INLINE void narrow_moves_init(narrow_moves *moves, ublock_direction direction, size_t width)
{
    const uint8_t(*p)[16] = UBLOCK_P[width - 1][direction];
    bool encrypt = direction == UBLOCK_ENCRYPT;

    narrow_move_init(&moves->left, p[LEFT], encrypt ? 2 : 0, width);
    narrow_move_init(&moves->right, p[RIGHT], encrypt ? 2 : 0, width);
    narrow_move_init(&moves->left_too, p[LEFT], 5, width);
}

/* Adds vector i of the moved half to `sum`. */
GM_INLINE vec add_moved(vec sum, const vec *half, const narrow_move *move, size_t i, size_t width)
{
    GM_UNROLLED (j, width)
        sum = vec_pin(sum ^ vec_shuffle(half[j], move->index[i][j]));
    return sum;
}

GM_INLINE vec narrow_key(const gm_ublock *ublock, size_t r, size_t side, size_t i, size_t width)
{
    return vec_broadcast(v128_load(ublock->rk[r] + 4 * (side * width + i)));
}

GM_INLINE void narrow_add_key(narrow_state *x, const gm_ublock *ublock, size_t r, size_t width)
{
    GM_UNROLLED (side, 2)
        GM_UNROLLED (i, width)
            x->half[side][i] ^= narrow_key(ublock, r, side, i, width);
}

/*
 * From the S-boxes to the addition of round key r. As written, each step of the linear layer rotates the newest value
 * and then adds it: two cycles. We hold each value rotated back instead, by 1, 3, 5 and 10 nibbles. The rotation then
 * falls on the older operand, so a step takes one cycle, and the moves at the end put things right.
 */
GM_INLINE void narrow_encrypt_round(narrow_state *x, const gm_ublock *ublock, size_t r, const narrow_moves *moves,
                                    size_t width)
{
    v128 sbox = v128_load(UBLOCK_S[UBLOCK_ENCRYPT]);
    vec l2[MAX_WIDTH], r3[MAX_WIDTH];

    GM_UNROLLED (i, width) {
        vec l0 = vec_lookup(sbox, x->half[LEFT][i]);
        vec r1 = vec_pin(vec_lookup(sbox, x->half[RIGHT][i]) ^ l0);
        vec l1 = vec_pin(rotate_nibbles(l0, 7) ^ r1);
        vec r2 = vec_pin(rotate_nibbles(r1, 5) ^ l1);
        l2[i] = vec_pin(rotate_nibbles(l1, 4) ^ r2);
        r3[i] = rotate_nibbles(r2, 1) ^ l2[i];
    }
    GM_UNROLLED (i, width) {
        vec early = add_moved(narrow_key(ublock, r, LEFT, i, width), l2, &moves->left_too, i, width);
        x->half[LEFT][i] = add_moved(early, r3, &moves->left, i, width);
        x->half[RIGHT][i] = add_moved(narrow_key(ublock, r, RIGHT, i, width), r3, &moves->right, i, width);
    }
}

GM_INLINE void narrow_decrypt_round(narrow_state *x, const gm_ublock *ublock, size_t r, const narrow_moves *moves,
                                    size_t width)
{
    vec halves[MAX_WIDTH][2];

    GM_UNROLLED (i, width) {
        halves[i][RIGHT] = add_moved((vec){0}, x->half[RIGHT], &moves->right, i, width);
        halves[i][LEFT] = add_moved(halves[i][RIGHT], x->half[LEFT], &moves->left, i, width);
    }
    GM_UNROLLED (i, width) {
        vec *half = halves[i];

        GM_UNROLLED (undone, 4)
            half[1 - undone % 2] ^= rotate_nibbles(half[undone % 2], UBLOCK_ROTATION[3 - undone]);
        half[RIGHT] ^= half[LEFT];
        GM_UNROLLED (side, 2)
            x->half[side][i] = vec_lookup(v128_load(UBLOCK_S[UBLOCK_DECRYPT]), half[side]);
    }
    narrow_add_key(x, ublock, r, width);
}

GM_INLINE void narrow_rounds(narrow_state *x, size_t ways, const gm_ublock *ublock, ublock_direction direction,
                             const narrow_moves *moves, size_t width)
{
    GM_UNROLLED (way, ways)
        narrow_add_key(&x[way], ublock, direction == UBLOCK_ENCRYPT ? 0 : ublock->rounds, width);
    for (size_t r = 1; r <= ublock->rounds; r++)
        GM_UNROLLED (way, ways) {
            if (direction == UBLOCK_ENCRYPT)
                narrow_encrypt_round(&x[way], ublock, r, moves, width);
            else
                narrow_decrypt_round(&x[way], ublock, ublock->rounds - r, moves, width);
        }
}

/* The nibbles of the first 8 bytes of each lane, or of the last 8. */
GM_INLINE vec unpack_nibbles(vec bytes, bool last)
{
    return last ? vec_zip8_high(bytes >> 4, bytes & 15) : vec_zip8_low(bytes >> 4, bytes & 15);
}

GM_INLINE vec pack_nibbles(vec first, vec last)
{
    static const v128 TO_FIRST = {0, 2, 4, 6, 8, 10, 12, 14, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO};
    vec_u16 a = (vec_u16)first, b = (vec_u16)last;

    return vec_pick((vec)(a << 4 | a >> 8), TO_FIRST) | vec_pick((vec)(b << 4 | b >> 8), v128_swap64(TO_FIRST));
}

/* bytes[i] holds the i-th 16 bytes of each block. */
GM_INLINE void narrow_unpack(narrow_state *x, const vec *bytes, size_t width)
{
    GM_UNROLLED (n, 2 * width)
        x->half[n / width][n % width] = unpack_nibbles(bytes[n / 2], n % 2);
}

GM_INLINE vec narrow_pack(const narrow_state *x, size_t i, size_t width)
{
    return width == 1 ? pack_nibbles(x->half[LEFT][0], x->half[RIGHT][0]) : pack_nibbles(x->half[i][0], x->half[i][1]);
}

/* Group n of a message: as many blocks as there are lanes, in the form that narrow_unpack() takes. */
GM_INLINE void group_load(vec *bytes, const uint8_t *in, size_t len, size_t n, size_t width)
{
    GM_UNROLLED (i, width)
        bytes[i] = batch_load(in, len, width * n + i);
    if (width == 2)
        vec_unzip_lanes(bytes);
}

GM_INLINE void group_store(uint8_t *out, const uint8_t *mask, size_t len, size_t n, vec *bytes, size_t width)
{
    if (width == 2)
        vec_zip_lanes(bytes);
    GM_UNROLLED (i, width)
        batch_store(out, mask, len, width * n + i, bytes[i]);
}

enum { MAX_NARROW_WAYS = 2 };

GM_INLINE void narrow_groups(const gm_ublock *ublock, ublock_direction direction, const narrow_moves *moves,
                             size_t width, uint8_t *out, const uint8_t *in, const uint8_t *mask, size_t len,
                             size_t ways)
{
    narrow_state x[MAX_NARROW_WAYS];
    vec bytes[MAX_WIDTH];

    GM_UNROLLED (way, ways) {
        group_load(bytes, in, len, way, width);
        narrow_unpack(&x[way], bytes, width);
    }
    narrow_rounds(x, ways, ublock, direction, moves, width);
    GM_UNROLLED (way, ways) {
        GM_UNROLLED (i, width)
            bytes[i] = narrow_pack(&x[way], i, width);
        group_store(out, mask, len, way, bytes, width);
    }
}

GM_INLINE void ublock_narrow(const gm_ublock *ublock, ublock_direction direction, size_t width, uint8_t *out,
                             const uint8_t *in, const uint8_t *mask, size_t len)
{
    size_t group_len = width * VEC_LEN, at = 0;
    narrow_moves moves;

    narrow_moves_init(&moves, direction, width);
    for (; at + group_len < len; at += 2 * group_len)
        narrow_groups(ublock, direction, &moves, width, out + at, in + at, mask_after(mask, at), len - at, 2);
    if (at < len)
        narrow_groups(ublock, direction, &moves, width, out + at, in + at, mask_after(mask, at), len - at, 1);
}

/* The chaining value stays unpacked, in the first lane. */
GM_INLINE void narrow_cbc_encrypt(const gm_ublock *ublock, size_t width, uint8_t *iv, uint8_t *out, const uint8_t *in,
                                  size_t len)
{
    narrow_moves moves;
    narrow_state x, data;
    vec bytes[MAX_WIDTH];

    narrow_moves_init(&moves, UBLOCK_ENCRYPT, width);
    GM_UNROLLED (i, width)
        bytes[i] = vec_widen(v128_load(iv + 16 * i));
    narrow_unpack(&x, bytes, width);
    for (size_t at = 0; at < len; at += 16 * width) {
        GM_UNROLLED (i, width)
            bytes[i] = vec_widen(v128_load(in + at + 16 * i));
        narrow_unpack(&data, bytes, width);
        GM_UNROLLED (n, 2 * width)
            x.half[n / width][n % width] ^= data.half[n / width][n % width];
        narrow_rounds(&x, 1, ublock, UBLOCK_ENCRYPT, &moves, width);
        GM_UNROLLED (i, width) {
            v128 ciphertext = vec_lane(narrow_pack(&x, i, width), 0);
            v128_store(iv + 16 * i, ciphertext);
            if (out)
                v128_store(out + at + 16 * i, ciphertext);
        }
    }
}

/* The nibbles of 8 bytes. */
GM_INLINE v128 key_nibbles(uint64_t little_endian)
{
    v128 bytes = (v128)(v128_u64){little_endian, 0};

    return v128_zip8_low(bytes >> 4, bytes & 15);
}

/* The key register is nvecs vectors of 16 nibbles: A and B then C and D, or one each. */
GM_INLINE void expand_key(gm_ublock *ublock, const uint8_t *key, size_t nvecs)
{
    v128 s = v128_load(UBLOCK_S[UBLOCK_ENCRYPT]), t = v128_load(UBLOCK_T), pk = v128_load(ublock_pk(&ublock->block));
    v128 only_a = (v128)(IOTA > 7) & ZERO, only_b = only_a ^ ZERO, k[4];

    GM_UNROLLED (i, nvecs) {
        k[i] = key_nibbles(gm_load_le64(key + 8 * i));
        v128_store(ublock->rk[0] + 4 * i, k[i]);
    }
    GM_UNROLLED (r, 8 + 4 * nvecs) {
        v128 a = v128_shuffle(k[0], pk), rc = key_nibbles(__builtin_bswap32(UBLOCK_RC[r]));

        if (nvecs == 2) {
            k[0] = v128_pin(k[1] ^ v128_shuffle(t, a ^ only_b)) ^ v128_shuffle(s, a ^ (rc | only_a));
            k[1] = v128_swap64(a);
        } else {
            v128 b = v128_swap64(k[1]);
            k[0] = k[2] ^ v128_shuffle(s, a ^ rc);
            k[1] = k[3] ^ v128_shuffle(t, b);
            k[2] = b;
            k[3] = a;
        }
        GM_UNROLLED (i, nvecs)
            v128_store(ublock->rk[r + 1] + 4 * i, k[i]);
    }
}

#endif

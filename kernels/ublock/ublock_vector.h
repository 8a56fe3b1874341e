/*
 * uBlock on many blocks, by nibble slices: a vector holds the same nibble of 16 blocks a lane.
 *
 * Rotations and the permutations PL and PR then only rename vectors, and the round key is folded into a table of its
 * own for each S-box. What remains is one shuffle and three XORs for each nibble. The linear layer ties together one
 * word of each half, 16 vectors, so a round takes such a group at a time from memory, through registers, and back.
 */
#ifndef GM_UBLOCK_VECTOR_H
#define GM_UBLOCK_VECTOR_H

#include "ublock/ublock_narrow.h"

/* Shorter messages are quicker on the narrow kernel. */
enum { MIN_SLICED_GROUPS = 9, SLICED_GROUPS = 16 };

/*
 * Both directions run as: table, linear layer, table, linear layer, ... In encryption a table adds a round key and then
 * substitutes. In decryption it substitutes and then adds a key, except that the first only adds; the last substitution
 * is left for the unslicing.
 */
static void build_tables(gm_ublock *ublock, ublock_direction direction)
{
    size_t nibbles = 2 * ublock->block.block_len;
    v128 sbox = v128_load(UBLOCK_S[direction]);
    uint8_t *table = ublock->tables[0];
    vec first_nibbles;

    for (size_t i = 0; i < VEC_LEN; i++)
        first_nibbles[i] = (uint8_t)(i / 16);
    for (size_t r = 0; r < ublock->rounds; r++) {
        const uint32_t *rk = ublock->rk[direction == UBLOCK_ENCRYPT ? r : ublock->rounds - r];
        vec unkeyed = vec_broadcast(direction == UBLOCK_DECRYPT && r > 0 ? sbox : IOTA);

        for (size_t n = 0; n < nibbles; n += 16)
            GM_UNROLLED (i, 16 / VEC_LANES) {
                vec keyed = unkeyed ^ vec_lookup(v128_load(rk + n / 4), first_nibbles + (uint8_t)(i * VEC_LANES));
                vec_store(table, direction == UBLOCK_ENCRYPT ? vec_lookup(sbox, keyed) : keyed);
                table += VEC_LEN;
            }
    }
    ublock->tables_for = direction;
    ublock->block.used_len = (size_t)(table - (uint8_t *)ublock);
}

/* Where nibble n of a half is before PL or PR is undone, which is also where it goes when they are applied. */
GM_INLINE size_t permuted(size_t side, size_t n, size_t width)
{
    return 16 * width * side + (size_t)2 * UBLOCK_P[width - 1][UBLOCK_DECRYPT][side][n / 2] + n % 2;
}

/* The barriers keep the steps in order, and so within 16 registers. */
GM_INLINE void sliced_add(vec to[8], const vec from[8], size_t rotation)
{
    GM_UNROLLED (i, 8) {
        to[i] ^= from[(i + rotation) % 8];
        GM_ORDERED_BARRIER(VEC_REGISTER, to[i]);
    }
}

/* The linear layer is `a ^= b`, four rotated additions starting with one to b, and `b ^= a`. */
GM_INLINE void sliced_diffuse(vec a[8], vec b[8], ublock_direction direction)
{
    size_t rotation[4];

    GM_UNROLLED (i, 4)
        rotation[i] = UBLOCK_ROTATION[direction == UBLOCK_ENCRYPT ? i : 3 - i];
    if (VEC_HAS_TERNARY) { /* a ^ b is never formed: each of its two uses is a three-way XOR */
        vec next[8];

        GM_UNROLLED (i, 8)
            next[i] = vec_xor3(b[i], a[(i + rotation[0]) % 8], b[(i + rotation[0]) % 8]);
        GM_UNROLLED (i, 8)
            a[i] = vec_xor3(a[i], b[i], next[(i + rotation[1]) % 8]);
        GM_UNROLLED (i, 8)
            b[i] = next[i];
    } else {
        sliced_add(a, b, 0);
        sliced_add(b, a, rotation[0]);
        sliced_add(a, b, rotation[1]);
    }
    sliced_add(b, a, rotation[2]);
    sliced_add(a, b, rotation[3]);
    sliced_add(b, a, 0);
}

GM_INLINE void sliced_round(vec *restrict to, const vec *restrict from, const uint8_t (*table)[16],
                            ublock_direction direction, size_t width)
{
    GM_UNROLLED (word, 2 * width) {
        vec half[2][8];

        GM_UNROLLED (k, 16) {
            size_t side = k % 2, n = 8 * word + k / 2;
            size_t source = direction == UBLOCK_ENCRYPT ? 16 * width * side + n : permuted(side, n, width);
            half[side][k / 2] = vec_lookup(v128_load(table[source]), from[source]);
            GM_ORDERED_BARRIER(VEC_REGISTER, half[side][k / 2]);
        }
        sliced_diffuse(half[direction == UBLOCK_ENCRYPT], half[direction != UBLOCK_ENCRYPT], direction);
        GM_UNROLLED (k, 16) {
            size_t side = k % 2, n = 8 * word + k / 2;
            to[direction == UBLOCK_ENCRYPT ? permuted(side, n, width) : 16 * width * side + n] = half[side][k / 2];
        }
    }
}

/* `spare` has room for the bytes on their way. */
GM_INLINE void nibbles_load(vec *nibbles, vec *spare, const uint8_t *in, size_t len, size_t width)
{
    for (size_t r = 0; r < 4; r++) {
        vec v[MAX_WIDTH][4], bytes[MAX_WIDTH];

        GM_UNROLLED (g, 4) {
            group_load(bytes, in, len, 4 * g + r, width);
            GM_UNROLLED (i, width)
                v[i][g] = bytes[i];
        }
        GM_UNROLLED (i, width) {
            vec_transpose8(v[i]);
            GM_UNROLLED (w, 4)
                spare[16 * i + 4 * w + r] = v[i][w];
        }
    }
    for (size_t word = 0; word < 4 * width; word++) {
        vec v[4] = {spare[4 * word], spare[4 * word + 1], spare[4 * word + 2], spare[4 * word + 3]};

        vec_transpose8(v);
        GM_UNROLLED (j, 4) {
            nibbles[8 * word + 2 * j] = v[j] >> 4;
            nibbles[8 * word + 2 * j + 1] = v[j] & 15;
        }
    }
}

GM_INLINE vec join_nibbles(vec high, vec low, ublock_direction direction)
{
    v128 sbox = v128_load(UBLOCK_S[UBLOCK_DECRYPT]);

    if (direction == UBLOCK_DECRYPT)
        return vec_lookup(sbox << 4, high) | vec_lookup(sbox, low);
    return vec_shl32(high, 4) | low;
}

GM_INLINE void nibbles_store(uint8_t *out, const uint8_t *mask, size_t len, const vec *nibbles, vec *spare,
                             const vec *last_key, ublock_direction direction, size_t width)
{
    GM_UNROLLED (i, width)
        for (size_t j = 0; j < 4; j++) {
            vec v[4];

            GM_UNROLLED (w, 4)
                v[w] = join_nibbles(nibbles[32 * i + 8 * w + 2 * j], nibbles[32 * i + 8 * w + 2 * j + 1], direction);
            vec_transpose8(v);
            GM_UNROLLED (g, 4)
                spare[16 * i + 4 * g + j] = v[g];
        }
    for (size_t g = 0; g < 4; g++) {
        vec v[MAX_WIDTH][4], bytes[MAX_WIDTH];

        GM_UNROLLED (i, width) {
            GM_UNROLLED (j, 4)
                v[i][j] = spare[16 * i + 4 * g + j];
            vec_transpose8(v[i]);
        }
        GM_UNROLLED (r, 4) {
            GM_UNROLLED (i, width)
                bytes[i] = v[i][r] ^ last_key[i];
            group_store(out, mask, len, 4 * g + r, bytes, width);
        }
    }
}

/* Takes all of the message but a tail that suits the narrow kernel, and returns how much that was. */
GM_INLINE size_t ublock_sliced(gm_ublock *ublock, ublock_direction direction, size_t width, uint8_t *out,
                               const uint8_t *in, const uint8_t *mask, size_t len)
{
    size_t group_len = width * VEC_LEN, nibbles = 32 * width, at = 0;
    vec state[2 * GM_UBLOCK_MAX_NIBBLES], last_key[MAX_WIDTH], *x = state, *y = state + nibbles;
    narrow_state key = {0};

    if (ublock->tables_for != direction)
        build_tables(ublock, direction);
    narrow_add_key(&key, ublock, direction == UBLOCK_ENCRYPT ? ublock->rounds : 0, width);
    GM_UNROLLED (i, width)
        last_key[i] = narrow_pack(&key, i, width);

    for (; at + (MIN_SLICED_GROUPS - 1) * group_len < len; at += SLICED_GROUPS * group_len) {
        nibbles_load(x, y, in + at, len - at, width);
        for (size_t r = 0; r < ublock->rounds; r++) {
            vec *swapped = x;
            sliced_round(y, x, (const uint8_t(*)[16]) & ublock->tables[r * nibbles], direction, width);
            x = y;
            y = swapped;
        }
        nibbles_store(out + at, mask_after(mask, at), len - at, x, y, last_key, direction, width);
    }
    gm_wipe(state, 2 * nibbles * sizeof(vec));
    return gm_min(at, len);
}

GM_INLINE void ublock_parallel(gm_block *block, ublock_direction direction, size_t width, uint8_t *out,
                               const uint8_t *in, const uint8_t *mask, size_t len)
{
    size_t at = 0;

    if (len > (MIN_SLICED_GROUPS - 1) * width * VEC_LEN)
        at = ublock_sliced((gm_ublock *)block, direction, width, out, in, mask, len);
    if (at < len)
        ublock_narrow((gm_ublock *)block, direction, width, out + at, in + at, mask_after(mask, at), len - at);
}

static void ublock_encrypt(gm_block *block, uint8_t *out, const uint8_t *in, const uint8_t *mask, size_t len)
{
    if (block->block_len == 16)
        ublock_parallel(block, UBLOCK_ENCRYPT, 1, out, in, mask, len);
    else
        ublock_parallel(block, UBLOCK_ENCRYPT, 2, out, in, mask, len);
}

static void ublock_decrypt(gm_block *block, uint8_t *out, const uint8_t *in, const uint8_t *mask, size_t len)
{
    if (block->block_len == 16)
        ublock_parallel(block, UBLOCK_DECRYPT, 1, out, in, mask, len);
    else
        ublock_parallel(block, UBLOCK_DECRYPT, 2, out, in, mask, len);
}

static void ublock_cbc_encrypt(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len)
{
#if VEC_LEN == 64 /* One lane is all that is used, and Intel's cores shuffle 512 bits at half the rate. */
    gm_ublock_avx2.cbc_encrypt(block, iv, out, in, len);
#else
    if (block->block_len == 16)
        narrow_cbc_encrypt((gm_ublock *)block, 1, iv, out, in, len);
    else
        narrow_cbc_encrypt((gm_ublock *)block, 2, iv, out, in, len);
#endif
}

static void ublock_set_key(gm_block *block, const uint8_t *key)
{
    gm_ublock *ublock = (gm_ublock *)block;

    ublock->tables_for = UBLOCK_NEITHER;
    if (block->key_len == 16)
        expand_key(ublock, key, 2);
    else
        expand_key(ublock, key, 4);
}

#define UBLOCK_ROW(name)                                                                              \
    {                                                                                                 \
        .backend = (name), .constant_time = true, .batch_nblocks = (size_t)SLICED_GROUPS * VEC_LANES, \
        .set_key = ublock_set_key, .encrypt = ublock_encrypt, .decrypt = ublock_decrypt,              \
        .cbc_encrypt = ublock_cbc_encrypt                                                             \
    }

#endif

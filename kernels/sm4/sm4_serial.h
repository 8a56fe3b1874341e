/*
 * SM4 one block at a time, and the key schedule: the work that latency limits. sm4_basis.h explains the maps.
 *
 * Each of the four words has a register, in which its bytes recur in the pattern SERIAL_LAYOUT. A round yields the next
 * round's S-box input directly; the new word falls out of that, off the critical path.
 */
#ifndef GM_SM4_SERIAL_H
#define GM_SM4_SERIAL_H

#include "sm4/sm4.h"
#include "sm4/sm4_basis.h"

#if GM_FIELD_AES

/*
 * One AESENC does the S-boxes and all of L's sums across bytes. Byte i of the round function is
 *
 *     FORWARD(2y[i+3] ^ 3y[i] ^ y[i+1] ^ y[i+2])  ^  BACKWARD(3y[i+3] ^ 2y[i] ^ y[i+1] ^ y[i+2])
 *
 * as expanding the two maps shows. The first sum is MixColumns of the word, and the second is MixColumns of the word
 * reversed. So the layout is the one that ShiftRows turns into the columns 0123, 1230, 3210 and 0321. They leave all
 * eight sums in odd bytes, whose high nibbles need no mask: the forward ones for i = 0..3 at bytes 3, 7, 1 and 5, and
 * the backward ones 8 further on.
 */
static const v128 SERIAL_LAYOUT = {0, 3, 1, 0, 1, 1, 2, 0, 3, 2, 2, 1, 0, 2, 3, 3};
static const v128 SERIAL_SUM_AT = {3, 5, 7, 3, 7, 7, 1, 3, 5, 1, 1, 7, 3, 1, 5, 5};
static const v128 SERIAL_BYTE_AT = {0, 2, 6, 1, 0, 2, 6, 1, 0, 2, 6, 1, 0, 2, 6, 1};

/* Returns early ^ T(t). */
GM_INLINE v128 serial_round(v128 early, v128 t)
{
    v128 sums = v128_aes_round(t);
    v128 forward = v128_shuffle(v128_pin(v128_map_sparse(sums, &SM4_MIX_FORWARD)), SERIAL_SUM_AT);
    v128 backward = v128_shuffle(v128_pin(v128_map_sparse(sums, &SM4_MIX_BACKWARD)), SERIAL_SUM_AT + 8);

    return v128_pin(early ^ forward) ^ backward;
}

#else

static const v128 SERIAL_LAYOUT = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
#define SERIAL_BYTE_AT SERIAL_LAYOUT

GM_INLINE v128 serial_round(v128 early, v128 t)
{
    v128 p = v128_map_inverse(t, &SM4_P), r = v128_map_inverse(t, &SM4_R), q = p ^ r;

    return v128_pin(v128_pin(early ^ p) ^ v128_shuffle(r, byte_rotation(3))) ^ v128_shuffle(q, byte_rotation(1)) ^
           v128_shuffle(q, byte_rotation(2));
}

#endif

GM_INLINE void serial_enter(v128 x[4], v128 block)
{
    block = v128_map(block, &SM4_ENTER);
    GM_UNROLLED (j, 4)
        x[j] = v128_shuffle(block, SERIAL_LAYOUT + (uint8_t)(4 * j));
}

GM_INLINE v128 serial_leave(const v128 x[4])
{
    v128 block = {0};

    GM_UNROLLED (j, 4)
        block |= v128_shuffle(x[j], SERIAL_BYTE_AT | ((v128)(IOTA >> 2 != (uint8_t)j) & ZERO));
    return v128_map(block, &SM4_LEAVE);
}

/* The first round does not need x[0], so in a chain it overlaps the last round of the block before. */
GM_INLINE void serial_rounds(const gm_sm4 *sm4, size_t order, v128 x[4])
{
    v128 x0 = x[0], x1 = x[1], x2 = x[2], x3 = x[3];
    v128 t = v128_pin(x2 ^ x3 ^ v128_load(sm4->serial_rk[order])) ^ x1;

    GM_UNROLLED (r, GM_SM4_ROUNDS) {
        v128 others = v128_pin(x2 ^ v128_load(sm4->serial_rk[(r + 1) % GM_SM4_ROUNDS ^ order])) ^ x3;
        others = v128_pin(others);
        t = v128_pin(serial_round(v128_pin(x0 ^ others), t));
        x0 = x1;
        x1 = x2;
        x2 = x3;
        x3 = t ^ others;
    }
    x[0] = x3;
    x[1] = x2;
    x[2] = x1;
    x[3] = x0;
}

GM_INLINE void sm4_one_block(const gm_sm4 *sm4, size_t order, uint8_t *out, const uint8_t *in, const uint8_t *mask)
{
    v128 x[4];

    serial_enter(x, v128_load(in));
    serial_rounds(sm4, order, x);
    v128_store(out, mask ? serial_leave(x) ^ v128_load(mask) : serial_leave(x));
}

/* The chaining value never leaves the registers or the basis. */
GM_NOINLINE void sm4_chain(const gm_block *block, sm4_feedback mode, uint8_t *iv, uint8_t *out, const uint8_t *in,
                           size_t len)
{
    v128 x[4], data[4];

    serial_enter(x, v128_load(iv));
    for (size_t at = 0; at < len; at += GM_SM4_BLOCK_LEN) {
        v128 input = v128_load(in + at);

        serial_enter(data, input);
        if (mode == SM4_CBC)
            GM_UNROLLED (j, 4)
                x[j] ^= data[j];
        serial_rounds((const gm_sm4 *)block, SM4_ENCRYPT, x);
        if (mode == SM4_CFB)
            GM_UNROLLED (j, 4)
                x[j] ^= data[j];
        if (out)
            v128_store(out + at, mode == SM4_OFB ? serial_leave(x) ^ input : serial_leave(x));
    }
    v128_store(iv, serial_leave(x));
}

/* Returns early ^ T'(t), with the word in all four columns, where ShiftRows changes nothing. */
GM_INLINE v128 key_round(v128 early, v128 t)
{
    v128 y = v128_invert(t);
    v128 k3 = v128_shuffle(v128_pin(v128_map_inverse(y, &SM4_KEY_3)), byte_rotation(3));
    v128 k2 = v128_shuffle(v128_pin(v128_map_inverse(y, &SM4_KEY_2)), byte_rotation(2));
    v128 k1 = v128_shuffle(v128_pin(v128_map_inverse(y, &SM4_KEY_1)), byte_rotation(1));

    return v128_pin(v128_pin(v128_pin(early ^ k3) ^ k2) ^ v128_map_inverse(y, &SM4_KEY_0)) ^ k1;
}

/* The sum of the offsets that words r + 1 to r + 3 carry, and the S-box's own. */
GM_INLINE uint8_t round_key_offset(size_t r)
{
    return SM4_INPUT_OFFSET ^ (((r + 1) ^ (r + 2) ^ (r + 3)) & 4 ? SM4_ROUND_OFFSET : 0);
}

static void sm4_set_key(gm_block *block, const uint8_t *key)
{
    gm_sm4 *sm4 = (gm_sm4 *)block;
    v128 words = v128_map(v128_load(key) ^ v128_shuffle(v128_load(SM4_FK), REVERSE32), &SM4_ENTER), k[4];
    v128 ck = IOTA * SM4_CK_STEP;

    GM_UNROLLED (j, 4)
        k[j] = v128_splat32(((v128_u32)words)[j]);
    for (size_t first = 0; first < GM_SM4_ROUNDS; first += 8) {
        v128_u32 constants = {0};

        GM_UNROLLED (r, 8) {
            if (r % 4 == 0) {
                constants = (v128_u32)(v128_map(ck, &SM4_ENTER) ^ SM4_INPUT_OFFSET);
                ck += 16 * SM4_CK_STEP;
            }
            v128 older = v128_pin(k[(r + 1) % 4] ^ k[(r + 2) % 4] ^ v128_splat32(constants[r % 4]));
            k[r % 4] = key_round(k[r % 4], older ^ k[(r + 3) % 4]);

            v128 rk = k[r % 4] ^ round_key_offset(r);
            sm4->rk[first + r] = ((v128_u32)rk)[0];
            v128_store(sm4->serial_rk[first + r], v128_shuffle(rk, SERIAL_LAYOUT));
            v128_store(sm4->sliced_rk[first + r], v128_shuffle(rk, IOTA >> 2));
        }
    }
}

#endif

/* Moving a batch of blocks between memory and registers. Include an instruction-set header first. */
#ifndef GM_SIMD_BATCH_H
#define GM_SIMD_BATCH_H

static const v128 IOTA = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
static const v128 REVERSE32 = {3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12};

/* The same shuffle in every lane. */
GM_INLINE vec vec_pick(vec x, v128 index)
{
    return vec_shuffle(x, vec_broadcast(index));
}

/* A look-up in 16 bytes that sit in a register, so that no address depends on the nibbles. */
GM_INLINE vec vec_lookup(v128 table, vec nibbles)
{
    return vec_shuffle(vec_broadcast(table), nibbles);
}

/* The index that rotates each little-endian 32-bit word right by n bytes. */
GM_INLINE v128 byte_rotation(unsigned n)
{
    return (IOTA & 12) | ((IOTA + (uint8_t)n) & 3);
}

GM_INLINE vec vec_rotl32(vec x, unsigned n)
{
    return n % 8 ? vec_rotl32_bits(x, n) : vec_pick(x, byte_rotation(4 - n / 8));
}

/* The XOR of the lanes. */
GM_INLINE v128 vec_fold(vec x)
{
    v128 sum = {0};

    GM_UNROLLED (lane, VEC_LANES)
        sum ^= vec_lane(x, lane);
    return sum;
}

/* Vector i of a string of len bytes, a multiple of 16. What lies beyond the end reads as zero. */
GM_INLINE vec batch_load(const uint8_t *in, size_t len, size_t i)
{
    size_t at = i * VEC_LEN;

    if (__builtin_expect(at + VEC_LEN <= len, 1))
        return vec_load(in + at);
#if VEC_LANES > 1
    if (at < len)
        return vec_load_short(in + at, len - at);
#endif
    return (vec){0};
}

/* Stores x ^ mask as vector i, as far as the string reaches. A NULL mask is zeros. */
GM_INLINE void batch_store(uint8_t *out, const uint8_t *mask, size_t len, size_t i, vec x)
{
    size_t at = i * VEC_LEN;

    if (__builtin_expect(at + VEC_LEN <= len, 1))
        vec_store(out + at, mask ? x ^ vec_load(mask + at) : x);
#if VEC_LANES > 1
    else if (at < len)
        vec_store_short(out + at, mask ? x ^ vec_load_short(mask + at, len - at) : x, len - at);
#endif
}

/* Where the rest of a mask starts. */
GM_INLINE const uint8_t *mask_after(const uint8_t *mask, size_t len)
{
    return mask ? mask + len : NULL;
}

/* Transposes the 4x4 words in each lane of four vectors. */
GM_INLINE void vec_transpose32(vec x[4])
{
    GM_UNROLLED (pass, 2) {
        vec a = x[0], b = x[1], c = x[2], d = x[3];
        x[0] = vec_zip32_low(a, c);
        x[1] = vec_zip32_high(a, c);
        x[2] = vec_zip32_low(b, d);
        x[3] = vec_zip32_high(b, d);
    }
}

/*
 * Half of a 16x16 byte transposition, on few enough vectors to stay in registers. In base 4, byte (p q) of x[n]
 * becomes byte (q n) of x[p].
 *
 * To slice vectors numbered (g r) of bytes numbered (w j), apply it across g and then across r: vector (w j) then has
 * that byte of every block. Applying it across w and then across j puts them back.
 */
GM_INLINE void vec_transpose8(vec x[4])
{
    GM_UNROLLED (pass, 2) {
        vec a = x[0], b = x[1], c = x[2], d = x[3];
        x[0] = vec_zip8_low(a, c);
        x[1] = vec_zip8_high(a, c);
        x[2] = vec_zip8_low(b, d);
        x[3] = vec_zip8_high(b, d);
    }
}

#endif

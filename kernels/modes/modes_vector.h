/* Counters and tweaks, a block to a lane. */
#ifndef GM_MODES_VECTOR_H
#define GM_MODES_VECTOR_H

#include "modes/modes.h"
#include "modes/tweak.h"
#include "simd/batch.h"

static void xor_bytes(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t len)
{
    size_t at = 0;

    for (; at + VEC_LEN <= len; at += VEC_LEN)
        vec_store(out + at, vec_load(a + at) ^ vec_load(b + at));
    if (at < len)
        gm_xor(out + at, a + at, b + at, len - at);
}

static void counters(uint8_t *out, const uint8_t *first, size_t block_len, size_t len)
{
    const v128 reverse_last = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 15, 14, 13, 12};
    const uint8_t *last = first + block_len - 16;
    /* The last word is read by itself, since it has just been written by itself. */
    v128_u32 start =
        (v128_u32)(v128_u64){gm_pin64(gm_load_le64(last)), gm_pin32(__builtin_bswap32(gm_load_be32(last + 8))) |
                                                               (uint64_t)gm_load_be32(last + 12) << 32};
    vec step = vec_broadcast((v128)(v128_u32){0, 0, 0, VEC_LANES});
    vec_u32 lane_numbers = {0};

    GM_UNROLLED (lane, VEC_LANES)
        lane_numbers[4 * lane + 3] = (uint32_t)lane;
    vec low = vec_add32(vec_broadcast((v128)start), (vec)lane_numbers);

    if (block_len == 16) {
        for (size_t at = 0; at < len; at += 2 * VEC_LEN)
            GM_UNROLLED (i, 2) {
                vec_store(out + at + i * VEC_LEN, vec_pick(low, reverse_last));
                low = vec_add32(low, step);
            }
        return;
    }
    for (size_t at = 0; at < len; at += 2 * VEC_LEN, low = vec_add32(low, step)) {
        vec pair[2] = {vec_broadcast(v128_load(first)), vec_pick(low, reverse_last)};

        vec_zip_lanes(pair);
        GM_UNROLLED (i, 2)
            vec_store(out + at + i * VEC_LEN, pair[i]);
    }
}

/* Eight steps move a tweak up a whole byte. The byte that falls off comes back, times the polynomial, in the first two;
 * GB's product is bit-reflected, so it is a bit short and its bytes are the other way round. */
static void tweaks(uint8_t *out, const uint8_t first[16], bool gb, size_t len)
{
    enum { ROW_LEN = 8 * 16, ROW_VECS = ROW_LEN / VEC_LEN };
    const v128 up = {ZERO, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14};
    const v128 top = {15, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO}, order = gb ? IOTA ^ 1 : IOTA;
    vec polynomial = vec_broadcast((v128)(v128_u64){gb ? TWEAK_POLYNOMIAL_GB << 1 : TWEAK_POLYNOMIAL_IEEE});
    vec row[ROW_VECS];

    gm_list_tweaks(out, first, gb, gm_min(len, ROW_LEN));
    if (len <= ROW_LEN)
        return;
    GM_UNROLLED (i, ROW_VECS)
        row[i] = vec_load(out + i * VEC_LEN);
    for (size_t at = ROW_LEN; at < len; at += ROW_LEN)
        GM_UNROLLED (i, ROW_VECS) {
            row[i] = vec_pick(row[i], up) ^ vec_pick(vec_clmul_low(vec_pick(row[i], top), polynomial), order);
            vec_store(out + at + i * VEC_LEN, row[i]);
        }
}

#define MODES_ROW                   \
    {                               \
        xor_bytes, counters, tweaks \
    }

#endif

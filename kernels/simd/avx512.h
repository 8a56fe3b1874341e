/* `vec` as a 512-bit register. simd/avx2.h documents the operations. */
#ifndef GM_SIMD_AVX512_H
#define GM_SIMD_AVX512_H

#define VEC_LEN 64
#define VEC_NREGISTERS 32
#ifdef __AVX512F__
#define VEC_REGISTER "+v"
#else
#define VEC_REGISTER "+m" /* the intrinsics are being simulated */
#endif
#include "simd/x86.h"

GM_INLINE vec vec_broadcast(v128 x)
{
    return (vec)_mm512_broadcast_i32x4((__m128i)x);
}

GM_INLINE v128 vec_lane(vec x, size_t lane)
{
    switch (lane) {
    case 0:
        return (v128)_mm512_castsi512_si128((__m512i)x);
    case 1:
        return (v128)_mm512_extracti32x4_epi32((__m512i)x, 1);
    case 2:
        return (v128)_mm512_extracti32x4_epi32((__m512i)x, 2);
    default:
        return (v128)_mm512_extracti32x4_epi32((__m512i)x, 3);
    }
}

GM_INLINE vec vec_widen(v128 x)
{
    return (vec)_mm512_inserti32x4(_mm512_setzero_si512(), (__m128i)x, 0);
}

/* Lane by lane, where a masked access would stall on a recent store or beside an unmapped page. */
GM_INLINE vec vec_load_short(const uint8_t *p, size_t len)
{
    __m512i x = (__m512i)vec_widen(v128_load(p));

    if (len > 16)
        x = _mm512_inserti32x4(x, (__m128i)v128_load(p + 16), 1);
    if (len > 32)
        x = _mm512_inserti32x4(x, (__m128i)v128_load(p + 32), 2);
    return (vec)x;
}

GM_INLINE void vec_store_short(uint8_t *p, vec x, size_t len)
{
    GM_UNROLLED (lane, 3)
        if (16 * lane < len)
            v128_store(p + 16 * lane, vec_lane(x, lane));
}

GM_INLINE void vec_permute_pair(vec x[2], __m512i first, __m512i second)
{
    __m512i a = (__m512i)x[0], b = (__m512i)x[1];

    x[0] = (vec)_mm512_permutex2var_epi64(a, first, b);
    x[1] = (vec)_mm512_permutex2var_epi64(a, second, b);
}

GM_INLINE void vec_unzip_lanes(vec x[2])
{
    vec_permute_pair(x, _mm512_set_epi64(13, 12, 9, 8, 5, 4, 1, 0), _mm512_set_epi64(15, 14, 11, 10, 7, 6, 3, 2));
}

GM_INLINE void vec_zip_lanes(vec x[2])
{
    vec_permute_pair(x, _mm512_set_epi64(11, 10, 3, 2, 9, 8, 1, 0), _mm512_set_epi64(15, 14, 7, 6, 13, 12, 5, 4));
}

GM_INLINE vec vec_swap_lanes(vec x)
{
    return (vec)_mm512_permutexvar_epi64(_mm512_set_epi64(3, 2, 1, 0, 7, 6, 5, 4), (__m512i)x);
}

GM_INLINE vec vec_shuffle(vec x, vec index)
{
    return (vec)_mm512_shuffle_epi8((__m512i)x, (__m512i)index);
}

GM_INLINE vec vec_zip8_low(vec a, vec b)
{
    return (vec)_mm512_unpacklo_epi8((__m512i)a, (__m512i)b);
}

GM_INLINE vec vec_zip8_high(vec a, vec b)
{
    return (vec)_mm512_unpackhi_epi8((__m512i)a, (__m512i)b);
}

GM_INLINE vec vec_zip32_low(vec a, vec b)
{
    return (vec)_mm512_unpacklo_epi32((__m512i)a, (__m512i)b);
}

GM_INLINE vec vec_zip32_high(vec a, vec b)
{
    return (vec)_mm512_unpackhi_epi32((__m512i)a, (__m512i)b);
}

GM_INLINE vec vec_zip64_low(vec a, vec b)
{
    return (vec)_mm512_unpacklo_epi64((__m512i)a, (__m512i)b);
}

GM_INLINE vec vec_zip64_high(vec a, vec b)
{
    return (vec)_mm512_unpackhi_epi64((__m512i)a, (__m512i)b);
}

GM_INLINE vec vec_blend16(vec low, vec high)
{
    return (vec)_mm512_mask_blend_epi16(0xaaaaaaaa, (__m512i)low, (__m512i)high);
}

GM_INLINE vec vec_and_not(vec a, vec b)
{
    return a & ~b;
}

GM_INLINE vec vec_rotl32_bits(vec x, unsigned n)
{
    return (vec)_mm512_rolv_epi32((__m512i)x, (__m512i)vec_splat32(n));
}

GM_INLINE vec vec_xor3(vec a, vec b, vec c)
{
    return (vec)_mm512_ternarylogic_epi32((__m512i)a, (__m512i)b, (__m512i)c, 0x96);
}

GM_INLINE vec vec_clmul_low(vec a, vec b)
{
    return (vec)_mm512_clmulepi64_epi128((__m512i)a, (__m512i)b, 0x00);
}

GM_INLINE vec vec_clmul_high(vec a, vec b)
{
    return (vec)_mm512_clmulepi64_epi128((__m512i)a, (__m512i)b, 0x11);
}

#endif

/* `vec` as a 256-bit register. This header also documents the operations for the other instruction sets. */
#ifndef GM_SIMD_AVX2_H
#define GM_SIMD_AVX2_H

#define VEC_LEN 32
#define VEC_NREGISTERS 16
#define VEC_REGISTER "+x"
#include "simd/x86.h"

/* x in every lane. */
GM_INLINE vec vec_broadcast(v128 x)
{
    return (vec)_mm256_broadcastsi128_si256((__m128i)x);
}

GM_INLINE v128 vec_lane(vec x, size_t lane)
{
    return (v128)(lane ? _mm256_extracti128_si256((__m256i)x, 1) : _mm256_castsi256_si128((__m256i)x));
}

/* x in the first lane, zero in the others. */
GM_INLINE vec vec_widen(v128 x)
{
    return (vec)_mm256_zextsi128_si256((__m128i)x);
}

/* Some lanes but not all: len is a multiple of 16, and the other lanes load as zero. */
GM_INLINE vec vec_load_short(const uint8_t *p, size_t len)
{
    (void)len;
    return vec_widen(v128_load(p));
}

GM_INLINE void vec_store_short(uint8_t *p, vec x, size_t len)
{
    (void)len;
    v128_store(p, vec_lane(x, 0));
}

/* Takes the pair as one string of lanes, and sorts the even ones into x[0] and the odd ones into x[1]. */
GM_INLINE void vec_unzip_lanes(vec x[2])
{
    __m256i a = (__m256i)x[0], b = (__m256i)x[1];

    x[0] = (vec)_mm256_inserti128_si256(a, _mm256_castsi256_si128(b), 1);
    x[1] = (vec)_mm256_permute2x128_si256(a, b, 0x31);
}

/* The inverse. */
GM_INLINE void vec_zip_lanes(vec x[2])
{
    vec_unzip_lanes(x);
}

/* Exchanges the first half of the lanes with the second. */
GM_INLINE vec vec_swap_lanes(vec x)
{
    return (vec)_mm256_permute2x128_si256((__m256i)x, (__m256i)x, 0x01);
}

GM_INLINE vec vec_shuffle(vec x, vec index)
{
    return (vec)_mm256_shuffle_epi8((__m256i)x, (__m256i)index);
}

/* Interleaves the elements in the low, or the high, halves of each lane, starting with a's. */
GM_INLINE vec vec_zip8_low(vec a, vec b)
{
    return (vec)_mm256_unpacklo_epi8((__m256i)a, (__m256i)b);
}

GM_INLINE vec vec_zip8_high(vec a, vec b)
{
    return (vec)_mm256_unpackhi_epi8((__m256i)a, (__m256i)b);
}

GM_INLINE vec vec_zip32_low(vec a, vec b)
{
    return (vec)_mm256_unpacklo_epi32((__m256i)a, (__m256i)b);
}

GM_INLINE vec vec_zip32_high(vec a, vec b)
{
    return (vec)_mm256_unpackhi_epi32((__m256i)a, (__m256i)b);
}

GM_INLINE vec vec_zip64_low(vec a, vec b)
{
    return (vec)_mm256_unpacklo_epi64((__m256i)a, (__m256i)b);
}

GM_INLINE vec vec_zip64_high(vec a, vec b)
{
    return (vec)_mm256_unpackhi_epi64((__m256i)a, (__m256i)b);
}

/* In each 32-bit word, the low half from `low` and the high half from `high`. */
GM_INLINE vec vec_blend16(vec low, vec high)
{
    return (vec)_mm256_blend_epi16((__m256i)low, (__m256i)high, 0xaa);
}

/* a & ~b. Written so, GCC shares a complement between two uses and pays an instruction for it. */
GM_INLINE vec vec_and_not(vec a, vec b)
{
    return (vec)_mm256_andnot_si256((__m256i)b, (__m256i)a);
}

/* Rotates each word left by 1 to 31 bits. vec_rotl32() picks this or a shuffle. */
GM_INLINE vec vec_rotl32_bits(vec x, unsigned n)
{
    return vec_shl32(x, n) | vec_shr32(x, 32 - n);
}

GM_INLINE vec vec_xor3(vec a, vec b, vec c)
{
    return a ^ b ^ c;
}

#ifdef GM_USE_VAES

GM_INLINE vec vec_aes_last(vec x)
{
    return (vec)_mm256_aesenclast_epi128((__m256i)x, _mm256_setzero_si256());
}

GM_INLINE vec vec_clmul_low(vec a, vec b)
{
    return (vec)_mm256_clmulepi64_epi128((__m256i)a, (__m256i)b, 0x00);
}

GM_INLINE vec vec_clmul_high(vec a, vec b)
{
    return (vec)_mm256_clmulepi64_epi128((__m256i)a, (__m256i)b, 0x11);
}

#else

GM_INLINE vec vec_join(v128 low, v128 high)
{
    return (vec)_mm256_inserti128_si256(_mm256_castsi128_si256((__m128i)low), (__m128i)high, 1);
}

GM_INLINE vec vec_aes_last(vec x)
{
    return vec_join(v128_aes_last(vec_lane(x, 0)), v128_aes_last(vec_lane(x, 1)));
}

GM_INLINE vec vec_clmul_low(vec a, vec b)
{
    return vec_join(v128_clmul_low(vec_lane(a, 0), vec_lane(b, 0)), v128_clmul_low(vec_lane(a, 1), vec_lane(b, 1)));
}

GM_INLINE vec vec_clmul_high(vec a, vec b)
{
    return vec_join(v128_clmul_high(vec_lane(a, 0), vec_lane(b, 0)), v128_clmul_high(vec_lane(a, 1), vec_lane(b, 1)));
}

#endif
#endif

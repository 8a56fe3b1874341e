/* The 128-bit operations that all x86-64 back ends share. */
#ifndef GM_SIMD_X86_H
#define GM_SIMD_X86_H

#include <immintrin.h>

#define V128_REGISTER "+x"
#include "simd/vector.h"

GM_INLINE v128 v128_shuffle(v128 x, v128 index)
{
    return (v128)_mm_shuffle_epi8((__m128i)x, (__m128i)index);
}

GM_INLINE v128 v128_zip8_low(v128 a, v128 b)
{
    return (v128)_mm_unpacklo_epi8((__m128i)a, (__m128i)b);
}

/* The high nibbles as shuffle indices, an instruction sooner than x >> 4. It serves for the odd bytes, and for each
 * even byte whose odd neighbour has bit 3 clear: PSHUFB ignores bits 4 to 6. */
GM_INLINE v128 v128_sparse_high_nibbles(v128 x)
{
    return (v128)((v128_u16)x >> 4);
}

/* ShiftRows and SubBytes. */
GM_INLINE v128 v128_aes_last(v128 x)
{
    return (v128)_mm_aesenclast_si128((__m128i)x, _mm_setzero_si128());
}

/* ShiftRows, SubBytes and MixColumns. */
GM_INLINE v128 v128_aes_round(v128 x)
{
    return (v128)_mm_aesenc_si128((__m128i)x, _mm_setzero_si128());
}

/* The carry-less product of the low halves. */
GM_INLINE v128 v128_clmul_low(v128 a, v128 b)
{
    return (v128)_mm_clmulepi64_si128((__m128i)a, (__m128i)b, 0x00);
}

GM_INLINE v128 v128_clmul_high(v128 a, v128 b)
{
    return (v128)_mm_clmulepi64_si128((__m128i)a, (__m128i)b, 0x11);
}

#endif

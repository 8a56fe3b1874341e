/* `vec` and `v128` as one NEON register. simd/x86.h and simd/avx2.h document the operations. */
#ifndef GM_SIMD_NEON_H
#define GM_SIMD_NEON_H

#include <arm_neon.h>

#define VEC_LEN 16
#define VEC_NREGISTERS 32
#define VEC_REGISTER "+w"
#define V128_REGISTER "+w"
#include "simd/vector.h"

GM_INLINE v128 v128_shuffle(v128 x, v128 index)
{
    return (v128)vqtbl1q_u8((uint8x16_t)x, (uint8x16_t)index);
}

GM_INLINE v128 v128_zip8_low(v128 a, v128 b)
{
    return (v128)vzip1q_u8((uint8x16_t)a, (uint8x16_t)b);
}

GM_INLINE v128 v128_sparse_high_nibbles(v128 x)
{
    return x >> 4;
}

GM_INLINE v128 v128_aes_last(v128 x)
{
    return (v128)vaeseq_u8((uint8x16_t)x, vdupq_n_u8(0));
}

GM_INLINE v128 v128_aes_round(v128 x)
{
    return (v128)vaesmcq_u8((uint8x16_t)v128_aes_last(x));
}

GM_INLINE v128 v128_clmul_low(v128 a, v128 b)
{
    return (v128)vreinterpretq_u8_p128(vmull_p64((poly64_t)((v128_u64)a)[0], (poly64_t)((v128_u64)b)[0]));
}

GM_INLINE v128 v128_clmul_high(v128 a, v128 b)
{
    return (v128)vreinterpretq_u8_p128(vmull_high_p64((poly64x2_t)a, (poly64x2_t)b));
}

#define vec_shuffle v128_shuffle
#define vec_zip8_low v128_zip8_low
#define vec_aes_last v128_aes_last
#define vec_clmul_low v128_clmul_low
#define vec_clmul_high v128_clmul_high

GM_INLINE vec vec_zip8_high(vec a, vec b)
{
    return (vec)vzip2q_u8((uint8x16_t)a, (uint8x16_t)b);
}

GM_INLINE vec vec_zip32_low(vec a, vec b)
{
    return (vec)vzip1q_u32((uint32x4_t)a, (uint32x4_t)b);
}

GM_INLINE vec vec_zip32_high(vec a, vec b)
{
    return (vec)vzip2q_u32((uint32x4_t)a, (uint32x4_t)b);
}

GM_INLINE vec vec_zip64_low(vec a, vec b)
{
    return (vec)vzip1q_u64((uint64x2_t)a, (uint64x2_t)b);
}

GM_INLINE vec vec_zip64_high(vec a, vec b)
{
    return (vec)vzip2q_u64((uint64x2_t)a, (uint64x2_t)b);
}

GM_INLINE vec vec_blend16(vec low, vec high)
{
    return (vec)vbslq_u32(vdupq_n_u32(0xffff), (uint32x4_t)low, (uint32x4_t)high);
}

GM_INLINE vec vec_and_not(vec a, vec b)
{
    return a & ~b;
}

GM_INLINE vec vec_rotl32_bits(vec x, unsigned n)
{
    return vec_add32(vec_shl32(x, n), vec_shr32(x, 32 - n)); /* a shift and a shift-and-add */
}

GM_INLINE vec vec_xor3(vec a, vec b, vec c)
{
    return a ^ b ^ c;
}

/* With a single lane, nothing moves between lanes and no access is short. */

GM_INLINE vec vec_broadcast(v128 x)
{
    return x;
}

#define vec_widen vec_broadcast

GM_INLINE v128 vec_lane(vec x, size_t lane)
{
    (void)lane;
    return x;
}

GM_INLINE void vec_unzip_lanes(const vec x[2])
{
    (void)x;
}

GM_INLINE void vec_zip_lanes(const vec x[2])
{
    vec_unzip_lanes(x);
}

GM_INLINE vec vec_swap_lanes(vec x)
{
    return x;
}

#endif

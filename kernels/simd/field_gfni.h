/* Byte maps and inversion by GFNI, with the operations of simd/field_aes.h. Include an x86 header first. */
#ifndef GM_SIMD_FIELD_GFNI_H
#define GM_SIMD_FIELD_GFNI_H

#include "simd/batch.h"
#include "simd/byte_map.h"

#define GM_FIELD_AES 0
#define INVERSION_MOVES IOTA

/* Matrices are pinned to a register: Clang before 20 encodes a broadcast memory operand of these instructions with the
 * wrong displacement. Constants would have to be immediates; most of ours are zero, and then the XOR compiles away. */

GM_INLINE __m128i v128_matrix(const gm_byte_map *map)
{
    return (__m128i)v128_pin((v128)(v128_u64){map->matrix, map->matrix});
}

GM_INLINE v128 v128_map(v128 x, const gm_byte_map *map)
{
    return (v128)_mm_gf2p8affine_epi64_epi8((__m128i)x, v128_matrix(map), 0) ^ map->constant;
}

GM_INLINE v128 v128_map_inverse(v128 x, const gm_byte_map *map)
{
    return (v128)_mm_gf2p8affineinv_epi64_epi8((__m128i)x, v128_matrix(map), 0) ^ map->constant;
}

GM_INLINE vec vec_matrix(const gm_byte_map *map)
{
    typedef uint64_t vec_u64 __attribute__((vector_size(VEC_LEN)));

    return vec_pin((vec)((vec_u64){0} + map->matrix));
}

GM_INLINE vec vec_map(vec x, const gm_byte_map *map)
{
#if VEC_LEN == 64
    return (vec)_mm512_gf2p8affine_epi64_epi8((__m512i)x, (__m512i)vec_matrix(map), 0) ^ map->constant;
#else
    return (vec)_mm256_gf2p8affine_epi64_epi8((__m256i)x, (__m256i)vec_matrix(map), 0) ^ map->constant;
#endif
}

GM_INLINE vec vec_map_inverse(vec x, const gm_byte_map *map)
{
#if VEC_LEN == 64
    return (vec)_mm512_gf2p8affineinv_epi64_epi8((__m512i)x, (__m512i)vec_matrix(map), 0) ^ map->constant;
#else
    return (vec)_mm256_gf2p8affineinv_epi64_epi8((__m256i)x, (__m256i)vec_matrix(map), 0) ^ map->constant;
#endif
}

/* The inversion is part of map_inverse(), and moves nothing. */

GM_INLINE v128 v128_invert(v128 x)
{
    return x;
}

GM_INLINE vec vec_invert(vec x)
{
    return x;
}

#define vec_unmove vec_invert
#define v128_map_sparse v128_map
#define v128_map_inverse_sparse v128_map_inverse

#endif

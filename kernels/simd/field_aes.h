/* Byte maps by nibble shuffles, and inversion by the AES instruction. Include an instruction-set header first. */
#ifndef GM_SIMD_FIELD_AES_H
#define GM_SIMD_FIELD_AES_H

#include "simd/batch.h"
#include "simd/byte_map.h"

#define GM_FIELD_AES 1

/* Inversion comes with ShiftRows, which moves byte i to INVERSION_MOVES[i]. As a shuffle, before or after, the same
 * table undoes that. */
static const v128 INVERSION_MOVES = {0, 13, 10, 7, 4, 1, 14, 11, 8, 5, 2, 15, 12, 9, 6, 3};

GM_INLINE v128 v128_map_nibbles(v128 low, v128 high, const gm_byte_map *map)
{
    return v128_shuffle(v128_load(map->low), low) ^ v128_shuffle(v128_load(map->high), high);
}

GM_INLINE v128 v128_map(v128 x, const gm_byte_map *map)
{
    return v128_map_nibbles(x & 15, x >> 4, map);
}

/* For the bytes that v128_sparse_high_nibbles() serves. */
GM_INLINE v128 v128_map_sparse(v128 x, const gm_byte_map *map)
{
    return v128_map_nibbles(x & 15, v128_sparse_high_nibbles(x), map);
}

GM_INLINE vec vec_map(vec x, const gm_byte_map *map)
{
    return vec_lookup(v128_load(map->low), x & 15) ^ vec_lookup(v128_load(map->high), x >> 4);
}

/* The map of the inverse of x is map_inverse(invert(x), map). Several maps can share one invert(). */
#define v128_invert v128_aes_last
#define v128_map_inverse v128_map
#define v128_map_inverse_sparse v128_map_sparse
#define vec_invert vec_aes_last
#define vec_map_inverse vec_map

/* Undoes the moves of vec_invert(). */
GM_INLINE vec vec_unmove(vec x)
{
    return vec_pick(x, INVERSION_MOVES);
}

#endif

/* Affine maps on bytes. The S-boxes of SM4 and ZUC's S1 are such a map, inversion in AES's field, and another. */
#ifndef GM_SIMD_BYTE_MAP_H
#define GM_SIMD_BYTE_MAP_H

#include <stdint.h>

/* One map in the two forms that instructions want. A map that follows an inversion takes the inverse in its matrix
 * form, but in its table form what the AES instructions give: SubBytes, the inverse under AES's own affine map. */
typedef struct gm_byte_map {
    uint8_t low[16], high[16]; /* f(x) = low[x & 15] ^ high[x >> 4] */
    uint64_t matrix;           /* bit i of f(x) ^ constant is the parity of x & (byte 7 - i of matrix) */
    uint8_t constant;
} gm_byte_map;

#endif

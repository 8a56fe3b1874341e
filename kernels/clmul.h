/* Carry-less multiplication in plain C, in constant time wherever integer multiplication is. */
#ifndef GM_CLMUL_H
#define GM_CLMUL_H

#include "bytes.h"

/* The low 64 bits of the product. Each operand is dealt into four, keeping every fourth bit. An integer product of two
 * such parts sums at most 15 terms in any column but the top one, so its carries stay inside the gaps. */
GM_INLINE uint64_t gm_clmul_low(uint64_t a, uint64_t b)
{
    const uint64_t every_fourth = 0x1111111111111111;
    uint64_t product = 0;

    GM_UNROLLED (column, 4) {
        uint64_t sum = 0;

        GM_UNROLLED (i, 4)
            sum ^= (a & every_fourth << i) * (b & every_fourth << (column + 4 - i) % 4);
        product |= sum & every_fourth << column;
    }
    return product;
}

GM_INLINE uint64_t gm_reverse64(uint64_t x)
{
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(x);
}

/* The high 64 bits. Reversing both operands reverses the 127 bits of the product. */
GM_INLINE uint64_t gm_clmul_high(uint64_t a, uint64_t b)
{
    return gm_reverse64(gm_clmul_low(gm_reverse64(a), gm_reverse64(b))) >> 1;
}

#endif

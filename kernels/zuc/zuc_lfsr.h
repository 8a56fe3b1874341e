/*
 * One generator's shift register, in general registers. Both single-stream kernels use it.
 *
 * Nothing is moved when it shifts. The cells sit in a ring of 16 that is stored twice over, so the current 16 are
 * always contiguous, and a window slides along it.
 */
#ifndef GM_ZUC_LFSR_H
#define GM_ZUC_LFSR_H

#include "zuc/zuc.h"

enum { ZUC_P = 0x7fffffff };

/*
 * The next cell, with u added. Reduction is delayed, as in Avanzi and Brumley, "Faster 128-EEA3 and 128-EIA3 Software":
 * the sum is below 2^53 and two folds reduce it. A fold takes a multiple of p to p, never to 0, as ZUC requires.
 * s15 is s[15], passed in a register since the last step has only just made it.
 */
GM_INLINE uint32_t zuc_feedback(const uint32_t *s, uint32_t s15, uint32_t u)
{
    uint64_t older = ((((uint64_t)s[4] + 2 * (uint64_t)s[10]) * 8 + s[13]) << 17) + (uint64_t)s[0] * 257;
    uint64_t sum = gm_pin64(older) + ((uint64_t)s15 << 15) + u;
    uint32_t folded = (uint32_t)(sum & ZUC_P) + (uint32_t)(sum >> 31);

    return (folded & ZUC_P) + (folded >> 31);
}

/* The bit reorganisation. X1, X2 and X3 are one function of the register, at cells 11, 7 and 2. */
GM_INLINE uint32_t zuc_x0(uint32_t s15, uint32_t s14)
{
    return s15 >> 15 << 16 | (s14 & 0xffff);
}

GM_INLINE uint32_t zuc_x(const uint32_t *s, size_t cell)
{
    return s[cell] << 16 | s[cell - 2] >> 15;
}

enum { ZUC_X1 = 11, ZUC_X2 = 7, ZUC_X3 = 2 };

/* The keystream of a NULL input is its XOR with this, read over and over. */
static const uint8_t ZUC_NO_INPUT[4] = {0};

#endif

/* The step from one XTS tweak to the next: times x, modulo x^128 + x^7 + x^2 + x + 1. */
#ifndef GM_TWEAK_H
#define GM_TWEAK_H

#include "bytes.h"

/* Both conventions put the low powers in the first byte. IEEE's start from its low bit, and GB's from its high bit. */
enum { TWEAK_POLYNOMIAL_IEEE = 0x87, TWEAK_POLYNOMIAL_GB = 0xe1 };

GM_INLINE void gm_next_tweak(uint8_t next[16], const uint8_t tweak[16], bool gb)
{
    if (gb) {
        uint64_t first = gm_load_be64(tweak), last = gm_load_be64(tweak + 8);
        gm_store_be64(next, first >> 1 ^ (gm_pin64(-(last & 1)) & (uint64_t)TWEAK_POLYNOMIAL_GB << 56));
        gm_store_be64(next + 8, last >> 1 | first << 63);
    } else {
        uint64_t first = gm_load_le64(tweak), last = gm_load_le64(tweak + 8);
        gm_store_le64(next, first << 1 ^ (gm_pin64(-(last >> 63)) & TWEAK_POLYNOMIAL_IEEE));
        gm_store_le64(next + 8, last << 1 | first >> 63);
    }
}

/* Writes len bytes of tweaks, starting with `first`. */
GM_INLINE void gm_list_tweaks(uint8_t *out, const uint8_t first[16], bool gb, size_t len)
{
    memcpy(out, first, 16);
    for (size_t at = 16; at < len; at += 16)
        gm_next_tweak(out + at, out + at - 16, gb);
}

#endif

#include "bytes.h"

void gm_wipe(void *p, size_t len)
{
    /* Above this, glibc turns to a string instruction that is slow to start. */
    enum { PIECE_LEN = 2048 };
    uint8_t *at = p;

    for (; len > PIECE_LEN; len -= PIECE_LEN, at += PIECE_LEN)
        memset(at, 0, gm_pin32(PIECE_LEN));
    memset(at, 0, len);
    __asm__ volatile("" : : "r"(p) : "memory");
}

bool gm_equal(const uint8_t *a, const uint8_t *b, size_t len)
{
    uint32_t difference = 0;

    for (size_t i = 0; i < len; i++)
        difference = gm_pin32(difference | (uint32_t)(a[i] ^ b[i]));
    return gm_declassify((difference - 1) >> 31);
}

/* Counting up to the value yields a copy that depends on it by control flow alone, which the checkers do not track. */
#ifdef GM_MEMORY_SANITIZER
__attribute__((no_sanitize("memory")))
#endif
__attribute__((noinline)) unsigned
gm_declassify(unsigned value)
{
    volatile unsigned copy = 0;

    while (copy < value)
        copy = copy + 1;
    return copy;
}

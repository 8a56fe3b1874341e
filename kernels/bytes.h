/* What every kernel needs: byte order, rotation, and the handling of secrets. */
#ifndef GM_BYTES_H
#define GM_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define GM_INLINE static inline __attribute__((always_inline, unused))
#define GM_NOINLINE static __attribute__((noinline))
#define GM_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A loop that must be unrolled, so that the arrays it indexes can live in registers. */
#ifdef __clang__
#define GM_UNROLLED(i, n) _Pragma("clang loop unroll(full)") for (size_t i = 0; (i) < (n); (i)++)
#else
#define GM_UNROLLED(i, n) _Pragma("GCC unroll 32") for (size_t i = 0; (i) < (n); (i)++)
#endif

/* MemorySanitizer cannot follow a value through an assembly statement, so it gets no optimisation barriers. */
#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#define GM_MEMORY_SANITIZER
#endif
#endif
#ifdef GM_MEMORY_SANITIZER
#define GM_BARRIER(constraint, x) (void)(x)
#define GM_FENCE() (void)0
#define GM_ORDERED_BARRIER(constraint, x) (void)(x)
#else
#define GM_BARRIER(constraint, x) __asm__("" : constraint(x))
#define GM_FENCE() __asm__ volatile("" ::: "memory")
#define GM_ORDERED_BARRIER(constraint, x) __asm__ volatile("" : constraint(x))
#endif

#define GM_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

/* Returns x, hiding where it came from: the compiler can neither regroup a sum across it nor turn a mask into a
 * branch. */
GM_INLINE uint32_t gm_pin32(uint32_t x)
{
    GM_BARRIER("+r", x);
    return x;
}

GM_INLINE uint64_t gm_pin64(uint64_t x)
{
    GM_BARRIER("+r", x);
    return x;
}

GM_INLINE size_t gm_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* n is 1 to 31. */
GM_INLINE uint32_t gm_rotl32(uint32_t x, unsigned n)
{
    return x << n | x >> (32 - n);
}

GM_INLINE uint32_t gm_load_be32(const uint8_t *p)
{
    uint32_t x;
    memcpy(&x, p, sizeof x);
    return GM_LITTLE_ENDIAN ? __builtin_bswap32(x) : x;
}

GM_INLINE void gm_store_be32(uint8_t *p, uint32_t x)
{
    x = GM_LITTLE_ENDIAN ? __builtin_bswap32(x) : x;
    memcpy(p, &x, sizeof x);
}

/* Converts either way between a number and its big-endian form in memory. */
GM_INLINE uint64_t gm_big_endian64(uint64_t x)
{
    return GM_LITTLE_ENDIAN ? __builtin_bswap64(x) : x;
}

GM_INLINE uint64_t gm_load_be64(const uint8_t *p)
{
    uint64_t x;
    memcpy(&x, p, sizeof x);
    return gm_big_endian64(x);
}

GM_INLINE void gm_store_be64(uint8_t *p, uint64_t x)
{
    x = gm_big_endian64(x);
    memcpy(p, &x, sizeof x);
}

GM_INLINE uint64_t gm_load_le64(const uint8_t *p)
{
    return __builtin_bswap64(gm_load_be64(p));
}

GM_INLINE void gm_store_le64(uint8_t *p, uint64_t x)
{
    gm_store_be64(p, __builtin_bswap64(x));
}

/* The bytes that a string of nbits bits occupies. */
GM_INLINE uint64_t gm_bits_to_len(uint64_t nbits)
{
    return nbits / 8 + (nbits % 8 != 0);
}

/* The bits of that string's last byte that belong to it; the others are its spare bits. */
GM_INLINE uint8_t gm_last_byte_mask(uint64_t nbits)
{
    return (uint8_t)(0xff << (-nbits & 7));
}

/* out = a ^ b. out may be a or b. */
GM_INLINE void gm_xor(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t len)
{
    size_t i = 0;

    for (; i + 8 <= len; i += 8)
        gm_store_le64(out + i, gm_load_le64(a + i) ^ gm_load_le64(b + i));
    for (; i < len; i++)
        out[i] = a[i] ^ b[i];
}

/* Zeroes memory, even if nothing reads it again. */
void gm_wipe(void *p, size_t len);

/* Compares in constant time. Only the verdict becomes public. */
bool gm_equal(const uint8_t *a, const uint8_t *b, size_t len);

/* Returns a small value that was computed from secrets and may now be known: a verdict, or a length. This is the one
 * place where a secret may steer a branch, and the one that the constant-time checks excuse. */
unsigned gm_declassify(unsigned value);

#endif

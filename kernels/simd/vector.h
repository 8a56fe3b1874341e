/*
 * The vector types that the shared kernel bodies are written in, and the operations that need no particular
 * instruction. An instruction-set header defines VEC_LEN, includes this, and adds the rest.
 *
 * `v128` is 16 bytes, for work that latency limits. `vec` is the widest register: VEC_LANES lanes of 16 bytes.
 * Shuffles and zips act within each lane. All vector back ends are little-endian.
 */
#ifndef GM_SIMD_VECTOR_H
#define GM_SIMD_VECTOR_H

#include "bytes.h"

#define VEC_LANES (VEC_LEN / 16)

typedef uint8_t v128 __attribute__((vector_size(16)));
typedef uint16_t v128_u16 __attribute__((vector_size(16)));
typedef uint32_t v128_u32 __attribute__((vector_size(16)));
typedef uint64_t v128_u64 __attribute__((vector_size(16)));
typedef uint8_t vec __attribute__((vector_size(VEC_LEN)));
typedef uint16_t vec_u16 __attribute__((vector_size(VEC_LEN)));
typedef uint32_t vec_u32 __attribute__((vector_size(VEC_LEN)));

/* A shuffle index that gives zero on every architecture. Other indices must be below 16. */
enum { ZERO = 0x80 };

GM_INLINE v128 v128_load(const void *p)
{
    v128 x;
    memcpy(&x, p, sizeof x);
    return x;
}

GM_INLINE void v128_store(void *p, v128 x)
{
    memcpy(p, &x, sizeof x);
}

GM_INLINE v128 v128_splat32(uint32_t x)
{
    return (v128)((v128_u32){0} + x);
}

GM_INLINE v128 v128_swap64(v128 x)
{
    return (v128)(v128_u64){((v128_u64)x)[1], ((v128_u64)x)[0]};
}

/* As gm_pin32(). The instruction-set header names the register class. */
GM_INLINE v128 v128_pin(v128 x)
{
    GM_BARRIER(V128_REGISTER, x);
    return x;
}

GM_INLINE vec vec_pin(vec x)
{
    GM_BARRIER(VEC_REGISTER, x);
    return x;
}

/* As vec_pin(), and the values that pass through it are also computed in the order written. */
GM_INLINE vec vec_in_order(vec x)
{
    GM_ORDERED_BARRIER(VEC_REGISTER, x);
    return x;
}

GM_INLINE vec vec_load(const void *p)
{
    vec x;
    memcpy(&x, p, sizeof x);
    return x;
}

GM_INLINE void vec_store(void *p, vec x)
{
    memcpy(p, &x, sizeof x);
}

GM_INLINE vec vec_splat32(uint32_t x)
{
    return (vec)((vec_u32){0} + x);
}

GM_INLINE vec vec_add32(vec a, vec b)
{
    return (vec)((vec_u32)a + (vec_u32)b);
}

GM_INLINE vec vec_shl32(vec x, unsigned n)
{
    return (vec)((vec_u32)x << n);
}

GM_INLINE vec vec_shr32(vec x, unsigned n)
{
    return (vec)((vec_u32)x >> n);
}

#endif

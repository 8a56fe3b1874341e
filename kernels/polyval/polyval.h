/*
 * POLYVAL, and GHASH by the same multiplier. Every kernel is constant-time.
 *
 * Blocks are little-endian polynomials, and dot(a, b) = a * b / x^128 modulo x^128 + x^127 + x^126 + x^121 + 1. GHASH
 * is POLYVAL with every block's bytes reversed and the key times x: Gueron, Langley and Lindell, RFC 8452, appendix A.
 */
#ifndef GM_POLYVAL_H
#define GM_POLYVAL_H

#include "bytes.h"

enum { GM_POLYVAL_POWERS = 16 };

/* The modulus is x^128 + POLYVAL_MIDDLE * x^64 + 1. */
#define POLYVAL_MIDDLE UINT64_C(0xc200000000000000)

typedef struct gm_polyval {
    /* H^n is powers[GM_POLYVAL_POWERS - n]. A kernel adds powers as messages come to need them. */
    uint8_t powers[GM_POLYVAL_POWERS][16];
    uint8_t y[16], pending[16];
    size_t npowers, npending;
    bool reversed;
    const struct gm_polyval_kernel *kernel;
} gm_polyval;

typedef struct gm_polyval_kernel {
    /* y = dot(y ^ block, H) for each of one or more blocks. */
    void (*absorb)(gm_polyval *hash, const uint8_t *blocks, size_t len);
} gm_polyval_kernel;

extern const gm_polyval_kernel gm_polyval_portable, gm_polyval_avx2, gm_polyval_vaes, gm_polyval_avx512,
    gm_polyval_neon;

/* These change the key and leave the running value alone. */
void gm_polyval_set_key(gm_polyval *hash, const gm_polyval_kernel *kernel, const uint8_t h[16]);
void gm_ghash_set_key(gm_polyval *hash, const gm_polyval_kernel *kernel, const uint8_t h[16]);

void gm_polyval_reset(gm_polyval *hash);
void gm_polyval_update(gm_polyval *hash, const uint8_t *data, size_t len);

/* Fills an unfinished block with zeros. */
void gm_polyval_pad(gm_polyval *hash);

/* The value after the whole blocks so far. */
void gm_polyval_digest(const gm_polyval *hash, uint8_t digest[16]);

#endif

/* The ZUC keystream generator, and its loading for each algorithm that runs on it. */
#ifndef GM_ZUC_H
#define GM_ZUC_H

#include "backend.h"

/* The registers just before a step whose own output is not wanted. Each step is followed by a keystream word. */
typedef struct gm_zuc_state {
    uint32_t s[16], r1, r2;
} gm_zuc_state;

enum {
    GM_ZUC_MAX_LANES = 16,
    GM_ZUC_LANE_STEPS = 4,    /* lanes advance by multiples of this */
    GM_ZUC_LANE_STRIDE = 384, /* from one lane's output to the next one's */
};

/* Many generators side by side. Between calls the cells are s[0..15]; the kernel has the rest, up to r1. */
typedef struct gm_zuc_lanes {
    _Alignas(64) uint32_t s[32][GM_ZUC_MAX_LANES];
    uint32_t y[32][GM_ZUC_MAX_LANES], words[GM_ZUC_LANE_STEPS][GM_ZUC_MAX_LANES];
    uint32_t r1[GM_ZUC_MAX_LANES], r2[GM_ZUC_MAX_LANES];
    uint32_t mixing[GM_ZUC_MAX_LANES]; /* all ones in a lane that is being initialised, else zero */
} gm_zuc_lanes;

GM_INLINE void gm_zuc_lane_write(gm_zuc_lanes *lanes, size_t lane, const gm_zuc_state *state)
{
    GM_UNROLLED (i, 16)
        lanes->s[i][lane] = state->s[i];
    lanes->r1[lane] = state->r1;
    lanes->r2[lane] = state->r2;
}

GM_INLINE void gm_zuc_lane_read(gm_zuc_state *state, const gm_zuc_lanes *lanes, size_t lane)
{
    GM_UNROLLED (i, 16)
        state->s[i] = lanes->s[i][lane];
    state->r1 = lanes->r1[lane];
    state->r2 = lanes->r2[lane];
}

typedef struct gm_zuc_kernel {
    const char *backend;
    bool constant_time;

    /* Runs nmix mixing steps, then writes nwords words of in ^ keystream, and then one word of plain keystream to
     * `extra` unless that is NULL. A NULL `in` is zeros. */
    void (*run)(gm_zuc_state *state, size_t nmix, uint8_t *out, const uint8_t *in, size_t nwords, uint8_t *extra);

    /* The sum behind the MACs: for each set bit i of the message, adds keystream bits i to i + 63 to sum[0], and if
     * `wide` the next 64 to sum[1]. len is a multiple of 16; the keystream is 8 bytes longer, or 16 if `wide`. */
    void (*hash)(uint64_t sum[2], bool wide, const uint8_t *message, const uint8_t *keystream, size_t len);

    /* Works on the first nbusy lanes, and perhaps more. Runs nmix mixing steps in all of them, then nsteps more that
     * mix only where `mixing` says, and writes each lane's words from those to `out`. What a mixing lane writes is of
     * no use. There is no such function if nlanes is 1. */
    size_t nlanes;
    void (*run_lanes)(gm_zuc_lanes *lanes, size_t nbusy, size_t nmix, uint8_t *out, size_t nsteps);
} gm_zuc_kernel;

extern const gm_zuc_kernel gm_zuc_portable, gm_zuc_avx2, gm_zuc_vaes, gm_zuc_gfni, gm_zuc_avx512, gm_zuc_neon;

typedef enum {
    GM_ZUC_128,
    GM_ZUC_EEA3,
    GM_ZUC_EIA3,
    GM_ZUC_256,
    GM_ZUC_256_MAC,
    GM_ZUC_NEA6,
    GM_ZUC_NIA6,
    GM_ZUC_NCA6,
} gm_zuc_algorithm;

enum {
    GM_ZUC_MAX_KEY_LEN = 32,
    GM_ZUC_MAX_IV_LEN = 25,
    GM_ZUC_MAX_TAG_LEN = 16,
    GM_ZUC_IV5_LEN = 5,   /* the 3GPP form for EEA3 and EIA3 */
    GM_ZUC_IV16_LEN = 16, /* the 3GPP form for NEA6, NIA6 and NCA6 */
    GM_ZUC_EXTRA_IV_LEN = 6,
    GM_ZUC_MAX_BEARER = 31,
};

/* Sets of lengths: bit n stands for n bytes. */
typedef struct gm_zuc_sizes {
    size_t key_len;
    uint32_t iv_lens;
    uint32_t tag_lens; /* only 0, for a cipher */
} gm_zuc_sizes;

extern const gm_zuc_sizes gm_zuc_sizes_of[];

GM_INLINE bool gm_len_in(size_t len, uint32_t set)
{
    return len < 32 && (set >> len & 1);
}

/* False for a 25-byte IV whose last eight bytes do not all fit in six bits. */
GM_INLINE bool gm_zuc_iv_in_range(const uint8_t *iv, size_t iv_len)
{
    return iv_len != 25 || (gm_load_be64(iv + 17) & 0xc0c0c0c0c0c0c0c0) == 0;
}

/* The first byte of the IV of NEA6, NIA6 or NCA6. */
GM_INLINE uint8_t gm_zuc_tag_code(gm_zuc_algorithm variant, size_t tag_len)
{
    return (uint8_t)(tag_len << 3 | (variant == GM_ZUC_NCA6) << 2);
}

/* False for an IV of NIA6 or NCA6 whose first byte is neither zero nor that code. */
GM_INLINE bool gm_zuc_iv_fits_tag(gm_zuc_algorithm variant, const uint8_t *iv, size_t tag_len)
{
    return (variant != GM_ZUC_NIA6 && variant != GM_ZUC_NCA6) || iv[0] == 0 ||
           iv[0] == gm_zuc_tag_code(variant, tag_len);
}

/* What 3GPP builds an IV from. */
typedef struct gm_zuc_iv_fields {
    uint32_t count;
    uint8_t bearer, direction, extra[GM_ZUC_EXTRA_IV_LEN];
} gm_zuc_iv_fields;

/* iv_len is GM_ZUC_IV5_LEN, or 12 or more for the 256-bit form. Only the bytes that hold fields are touched. */
void gm_zuc_iv_write(uint8_t *iv, size_t iv_len, const gm_zuc_iv_fields *fields);
void gm_zuc_iv_read(gm_zuc_iv_fields *fields, const uint8_t *iv, size_t iv_len);

/* One keystream, taken in pieces of any length. */
typedef struct gm_zuc {
    gm_zuc_state state;
    size_t nmix;   /* mixing steps still to run */
    size_t nspare; /* keystream that was made but not used, at the end of `spare` */
    uint8_t spare[4 * GM_ZUC_LANE_STEPS];
} gm_zuc;

/* The lengths and the IV must have passed the checks above. */
void gm_zuc_load(gm_zuc *zuc, gm_zuc_algorithm algorithm, const uint8_t *key, const uint8_t *iv, size_t iv_len,
                 size_t tag_len);

/* out = in ^ keystream. A NULL `in` is zeros. */
void gm_zuc_xor(gm_zuc *zuc, const gm_zuc_kernel *kernel, uint8_t *out, const uint8_t *in, size_t len);

#endif

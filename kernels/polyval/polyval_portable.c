/* POLYVAL on 64-bit halves: Karatsuba's three products, then Montgomery reduction by shifts. */
#include "clmul.h"
#include "polyval/polyval.h"

/* Adds the multiple of the modulus that clears z[0]. POLYVAL_MIDDLE has bits 63, 62 and 57. */
GM_INLINE void clear_low_word(uint64_t z[3])
{
    z[1] ^= z[0] << 63 ^ z[0] << 62 ^ z[0] << 57;
    z[2] ^= z[0] ^ z[0] >> 1 ^ z[0] >> 2 ^ z[0] >> 7;
}

static void absorb(gm_polyval *hash, const uint8_t *blocks, size_t len)
{
    const uint8_t *key = hash->powers[GM_POLYVAL_POWERS - 1];
    uint64_t h0 = gm_load_le64(key), h1 = gm_load_le64(key + 8);
    uint64_t y0 = gm_load_le64(hash->y), y1 = gm_load_le64(hash->y + 8);

    for (size_t at = 0; at < len; at += 16) {
        y0 ^= hash->reversed ? gm_load_be64(blocks + at + 8) : gm_load_le64(blocks + at);
        y1 ^= hash->reversed ? gm_load_be64(blocks + at) : gm_load_le64(blocks + at + 8);

        uint64_t z[4] = {gm_clmul_low(y0, h0), gm_clmul_high(y0, h0), gm_clmul_low(y1, h1), gm_clmul_high(y1, h1)};
        uint64_t middle = z[1] ^ z[2];

        z[1] = middle ^ z[0] ^ gm_clmul_low(y0 ^ y1, h0 ^ h1);
        z[2] = middle ^ z[3] ^ gm_clmul_high(y0 ^ y1, h0 ^ h1);
        clear_low_word(z);
        clear_low_word(z + 1);
        y0 = z[2];
        y1 = z[3];
    }
    gm_store_le64(hash->y, y0);
    gm_store_le64(hash->y + 8, y1);
}

const gm_polyval_kernel gm_polyval_portable = {absorb};

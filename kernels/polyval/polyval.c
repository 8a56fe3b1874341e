#include "polyval/polyval.h"

void gm_polyval_set_key(gm_polyval *hash, const gm_polyval_kernel *kernel, const uint8_t h[16])
{
    memcpy(hash->powers[GM_POLYVAL_POWERS - 1], h, 16);
    hash->npowers = 1;
    hash->reversed = false;
    hash->kernel = kernel;
}

void gm_ghash_set_key(gm_polyval *hash, const gm_polyval_kernel *kernel, const uint8_t h[16])
{
    uint64_t high = gm_load_be64(h), low = gm_load_be64(h + 8), overflow = gm_pin64(-(high >> 63));
    uint8_t times_x[16];

    gm_store_le64(times_x, low << 1 ^ (overflow & 1));
    gm_store_le64(times_x + 8, (high << 1 | low >> 63) ^ (overflow & POLYVAL_MIDDLE));
    gm_polyval_set_key(hash, kernel, times_x);
    hash->reversed = true;
    gm_wipe(times_x, sizeof times_x);
}

void gm_polyval_reset(gm_polyval *hash)
{
    memset(hash->y, 0, sizeof hash->y);
    hash->npending = 0;
}

void gm_polyval_update(gm_polyval *hash, const uint8_t *data, size_t len)
{
    for (size_t at = 0, n; at < len; at += n) {
        n = (len - at) & ~(size_t)15;
        if (n && !hash->npending) {
            hash->kernel->absorb(hash, data + at, n);
            continue;
        }
        n = gm_min(len - at, 16 - hash->npending);
        if (!hash->npending)
            memset(hash->pending, 0, sizeof hash->pending);
        memcpy(hash->pending + hash->npending, data + at, n);
        hash->npending += n;
        if (hash->npending == 16)
            gm_polyval_pad(hash);
    }
}

void gm_polyval_pad(gm_polyval *hash)
{
    if (hash->npending)
        hash->kernel->absorb(hash, hash->pending, sizeof hash->pending);
    hash->npending = 0;
}

void gm_polyval_digest(const gm_polyval *hash, uint8_t digest[16])
{
    if (hash->reversed) {
        gm_store_be64(digest, gm_load_le64(hash->y + 8));
        gm_store_be64(digest + 8, gm_load_le64(hash->y));
    } else {
        memcpy(digest, hash->y, sizeof hash->y);
    }
}

#include "modes/gcm.h"

void gm_gcm_set_key(gm_gcm *gcm, gm_block *block, const gm_polyval_kernel *kernel)
{
    uint8_t h[16] = {0};

    block->kernel->encrypt(block, h, h, NULL, sizeof h);
    gm_ghash_set_key(&gcm->ghash, kernel, h);
    gm_wipe(h, sizeof h);
}

static void finish_hash(gm_polyval *ghash, uint64_t aad_len, uint64_t text_len, uint8_t digest[16])
{
    uint8_t lengths[16];

    gm_store_be64(lengths, 8 * aad_len);
    gm_store_be64(lengths + 8, 8 * text_len);
    gm_polyval_pad(ghash);
    gm_polyval_update(ghash, lengths, sizeof lengths);
    gm_polyval_digest(ghash, digest);
}

void gm_gcm_start(gm_gcm *gcm, const uint8_t *iv, size_t iv_len)
{
    gcm->counter.secret_counter = iv_len != 12; /* it is then a hash of the IV, and would give H away */
    if (iv_len == 12) {
        memcpy(gcm->counter.iv, iv, 12);
        gm_store_be32(gcm->counter.iv + 12, 1);
    } else {
        gm_polyval_reset(&gcm->ghash);
        gm_polyval_update(&gcm->ghash, iv, iv_len);
        finish_hash(&gcm->ghash, 0, iv_len, gcm->counter.iv);
    }
    gm_polyval_reset(&gcm->ghash);
    gcm->aad_len = gcm->text_len = 0;
}

void gm_gcm_aad(gm_gcm *gcm, const uint8_t *aad, size_t len)
{
    gm_polyval_update(&gcm->ghash, aad, len);
    gcm->aad_len += len;
}

/* A chunk at a time, so that the second pass finds it in the cache. */
void gm_gcm_text(gm_gcm *gcm, gm_block *block, bool encrypt, uint8_t *out, const uint8_t *in, size_t len)
{
    for (size_t at = 0, n; at < len; at += n) {
        bool first = gcm->text_len == 0;

        n = gm_min(len - at, first ? GM_CHUNK_LEN - sizeof gcm->tag_mask : GM_CHUNK_LEN);
        if (first)
            gm_polyval_pad(&gcm->ghash);
        if (!encrypt)
            gm_polyval_update(&gcm->ghash, in + at, n);
        if (first)
            gm_ctr_start(block, &gcm->counter, true, gcm->tag_mask, out + at, in + at, n);
        else
            gm_ctr32(block, &gcm->counter, out + at, in + at, n);
        if (encrypt)
            gm_polyval_update(&gcm->ghash, out + at, n);
        gcm->text_len += n;
    }
}

void gm_gcm_tag(gm_gcm *gcm, gm_block *block, uint8_t tag[16])
{
    if (gcm->text_len == 0)
        gm_ctr_start(block, &gcm->counter, true, gcm->tag_mask, NULL, NULL, 0);
    finish_hash(&gcm->ghash, gcm->aad_len, gcm->text_len, tag);
    gm_xor(tag, tag, gcm->tag_mask, sizeof gcm->tag_mask);
}

/* GCM (NIST SP 800-38D), for any cipher with 16-byte blocks. The caller keeps to the order and the limits. */
#ifndef GM_GCM_H
#define GM_GCM_H

#include "modes/modes.h"
#include "polyval/polyval.h"

#define GM_GCM_MAX_AAD_LEN ((uint64_t)1 << 61)
#define GM_GCM_MAX_TEXT_LEN (((uint64_t)1 << 36) - 32)

typedef struct gm_gcm {
    gm_polyval ghash;
    gm_stream counter;
    uint64_t aad_len, text_len;
    uint8_t tag_mask[16];
} gm_gcm;

/* After each new key of the cipher. */
void gm_gcm_set_key(gm_gcm *gcm, gm_block *block, const gm_polyval_kernel *kernel);

/* A message is a start, associated data and then text in any pieces, and the tag. */
void gm_gcm_start(gm_gcm *gcm, const uint8_t *iv, size_t iv_len);
void gm_gcm_aad(gm_gcm *gcm, const uint8_t *aad, size_t len);
void gm_gcm_text(gm_gcm *gcm, gm_block *block, bool encrypt, uint8_t *out, const uint8_t *in, size_t len);
void gm_gcm_tag(gm_gcm *gcm, gm_block *block, uint8_t tag[16]);

#endif

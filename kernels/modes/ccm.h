/* CCM (NIST SP 800-38C), for any cipher with 16-byte blocks. The caller keeps to the order and the limits. */
#ifndef GM_CCM_H
#define GM_CCM_H

#include "modes/modes.h"

typedef struct gm_ccm {
    uint8_t first[16]; /* the flags, the nonce and the length */
    uint8_t mac[16];
    bool has_aad;
} gm_ccm;

/* Whether the length field that a nonce of 7 to 13 bytes leaves can hold text_len. */
GM_INLINE bool gm_ccm_fits(size_t nonce_len, uint64_t text_len)
{
    return nonce_len == 7 || text_len >> 8 * (15 - nonce_len) == 0;
}

/* A message is a start, at most one piece of associated data, and all text_len bytes of text. */
void gm_ccm_start(gm_ccm *ccm, const uint8_t *nonce, size_t nonce_len, size_t tag_len, uint64_t text_len);
void gm_ccm_aad(gm_ccm *ccm, gm_block *block, const uint8_t *aad, size_t len);
void gm_ccm_text(gm_ccm *ccm, gm_block *block, bool encrypt, uint8_t *out, const uint8_t *in, size_t len,
                 uint8_t tag[16]);

#endif

/* The hash of 256-NIA6 and 256-NCA6 (3GPP TS 35.246). The keystream's first three blocks are H, Q and P. */
#include "zuc/zuc_mac.h"

void gm_zuc_auth_start(gm_zuc_auth *auth, const gm_polyval_kernel *kernel, const uint8_t *keystream)
{
    gm_polyval_set_key(&auth->hash, kernel, keystream);
    gm_polyval_reset(&auth->hash);
    memcpy(auth->q, keystream + 16, 16);
    memcpy(auth->p, keystream + 32, 16);
    auth->aad_nbits = auth->text_nbits = 0;
}

void gm_zuc_auth_start_from(gm_zuc_auth *auth, const gm_backend *backend, gm_zuc *zuc)
{
    uint8_t keystream[GM_ZUC_AUTH_KEY_LEN];

    gm_zuc_xor(zuc, backend->zuc, keystream, NULL, sizeof keystream);
    gm_zuc_auth_start(auth, backend->polyval, keystream);
    gm_wipe(keystream, sizeof keystream);
}

static void absorb_bits(gm_polyval *hash, const uint8_t *data, uint64_t nbits)
{
    gm_polyval_update(hash, data, nbits / 8);
    if (nbits % 8) {
        uint8_t last = data[nbits / 8] & gm_last_byte_mask(nbits);
        gm_polyval_update(hash, &last, 1);
    }
}

void gm_zuc_auth_aad(gm_zuc_auth *auth, const uint8_t *aad, uint64_t nbits)
{
    absorb_bits(&auth->hash, aad, nbits);
    auth->aad_nbits += nbits;
}

void gm_zuc_auth_text(gm_zuc_auth *auth, const uint8_t *ciphertext, uint64_t nbits)
{
    if (auth->text_nbits == 0)
        gm_polyval_pad(&auth->hash);
    absorb_bits(&auth->hash, ciphertext, nbits);
    auth->text_nbits += nbits;
}

void gm_zuc_auth_tag(gm_zuc_auth *auth, uint8_t *tag, size_t tag_len)
{
    uint8_t block[16];

    gm_store_le64(block, auth->text_nbits);
    gm_store_le64(block + 8, auth->aad_nbits);
    gm_polyval_pad(&auth->hash);
    gm_polyval_set_key(&auth->hash, auth->hash.kernel, auth->q);
    gm_polyval_update(&auth->hash, block, sizeof block);
    gm_xor(tag, auth->hash.y, auth->p, tag_len);
}

#include "modes/modes.h"

void gm_cbc_encrypt(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len)
{
    if (block->kernel->cbc_encrypt) {
        block->kernel->cbc_encrypt(block, iv, out, in, len);
        return;
    }
    for (size_t at = 0; at < len; at += block->block_len) {
        gm_xor(iv, iv, in + at, block->block_len);
        block->kernel->encrypt(block, iv, iv, NULL, block->block_len);
        if (out)
            gm_copy_block(out + at, iv, block->block_len);
    }
}

/* The ciphertext is copied behind the IV, which makes the mask and survives decryption in place. */
void gm_cbc_decrypt(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len)
{
    _Alignas(64) uint8_t previous[GM_CHUNK_LEN];

    for (size_t at = 0; at < len; at += GM_CHUNK_LEN) {
        size_t n = gm_min(len - at, GM_CHUNK_LEN);

        gm_shift_in(previous, iv, in + at, n, block->block_len);
        block->kernel->decrypt(block, out + at, in + at, previous, n);
    }
}

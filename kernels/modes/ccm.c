/*
 * The MAC is a chain, and its latency sets the pace. The counter blocks go through the parallel kernel, where each
 * costs a small fraction of a link in that chain, so a block of text costs about one block's latency.
 */
#include "modes/ccm.h"

enum { BLOCK_LEN = 16, FLAG_AAD = 0x40, FLAGS_LENGTH_FIELD = 0x07 };

void gm_ccm_start(gm_ccm *ccm, const uint8_t *nonce, size_t nonce_len, size_t tag_len, uint64_t text_len)
{
    gm_store_be64(ccm->first + 8, text_len);
    ccm->first[0] = (uint8_t)(4 * (tag_len - 2) + 14 - nonce_len);
    memcpy(ccm->first + 1, nonce, nonce_len);
    memset(ccm->mac, 0, sizeof ccm->mac);
    ccm->has_aad = false;
}

static void absorb_padded(gm_ccm *ccm, gm_block *block, const uint8_t *data, size_t len)
{
    size_t whole = len - len % BLOCK_LEN;

    if (whole)
        gm_cbc_encrypt(block, ccm->mac, NULL, data, whole);
    if (whole < len) {
        gm_xor(ccm->mac, ccm->mac, data + whole, len - whole);
        block->kernel->encrypt(block, ccm->mac, ccm->mac, NULL, BLOCK_LEN);
    }
}

/* Returns the length of the encoding. */
static size_t encode_aad_len(uint8_t *out, uint64_t len)
{
    if (len < 0xff00) {
        out[0] = (uint8_t)(len >> 8);
        out[1] = (uint8_t)len;
        return 2;
    }
    out[0] = 0xff;
    if (len >> 32 == 0) {
        out[1] = 0xfe;
        gm_store_be32(out + 2, (uint32_t)len);
        return 6;
    }
    out[1] = 0xff;
    gm_store_be64(out + 2, len);
    return 10;
}

void gm_ccm_aad(gm_ccm *ccm, gm_block *block, const uint8_t *aad, size_t len)
{
    uint8_t head[2 * BLOCK_LEN] = {0};
    size_t at = BLOCK_LEN + encode_aad_len(head + BLOCK_LEN, len), n = gm_min(len, sizeof head - at);

    memcpy(head, ccm->first, BLOCK_LEN);
    head[0] |= FLAG_AAD;
    memcpy(head + at, aad, n);
    absorb_padded(ccm, block, head, sizeof head);
    absorb_padded(ccm, block, aad + n, len - n);
    ccm->has_aad = true;
}

void gm_ccm_text(gm_ccm *ccm, gm_block *block, bool encrypt, uint8_t *out, const uint8_t *in, size_t len,
                 uint8_t tag[16])
{
    gm_stream counter = {.iv = {ccm->first[0] & FLAGS_LENGTH_FIELD}};

    memcpy(counter.iv + 1, ccm->first + 1, 14 - (size_t)counter.iv[0]);
    if (!ccm->has_aad)
        absorb_padded(ccm, block, ccm->first, BLOCK_LEN);
    if (encrypt)
        absorb_padded(ccm, block, in, len);
    gm_ctr_start(block, &counter, false, tag, out, in, len);
    if (!encrypt)
        absorb_padded(ccm, block, out, len);
    gm_xor(tag, tag, ccm->mac, BLOCK_LEN);
    gm_wipe(&counter, sizeof counter);
}

/* An SM4 kernel's row, over its sm4_set_key(), sm4_parallel(), sm4_chain(), SM4_BATCH_NBLOCKS and SM4_CONSTANT_TIME. */
#ifndef GM_SM4_ROW_H
#define GM_SM4_ROW_H

static void sm4_encrypt(gm_block *block, uint8_t *out, const uint8_t *in, const uint8_t *mask, size_t len)
{
    sm4_parallel(block, SM4_ENCRYPT, out, in, mask, len);
}

static void sm4_decrypt(gm_block *block, uint8_t *out, const uint8_t *in, const uint8_t *mask, size_t len)
{
    sm4_parallel(block, SM4_DECRYPT, out, in, mask, len);
}

static void sm4_cbc_encrypt(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len)
{
    sm4_chain(block, SM4_CBC, iv, out, in, len);
}

static void sm4_cfb_encrypt(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len)
{
    sm4_chain(block, SM4_CFB, iv, out, in, len);
}

static void sm4_ofb(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len)
{
    sm4_chain(block, SM4_OFB, iv, out, in, len);
}

#define SM4_ROW(name)                                                                                           \
    {                                                                                                           \
        .backend = (name), .constant_time = SM4_CONSTANT_TIME, .batch_nblocks = SM4_BATCH_NBLOCKS,              \
        .set_key = sm4_set_key, .encrypt = sm4_encrypt, .decrypt = sm4_decrypt, .cbc_encrypt = sm4_cbc_encrypt, \
        .cfb_encrypt = sm4_cfb_encrypt, .ofb = sm4_ofb                                                          \
    }

#endif

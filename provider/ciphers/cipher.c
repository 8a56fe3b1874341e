#include "ciphers/cipher.h"

#include <openssl/evp.h>

#define ENCRYPT_THEN_MAC "encrypt-then-mac"

const OSSL_PARAM *gm_cipher_gettable_params(void *provider)
{
    static const OSSL_PARAM LIST[] = {
        GM_UINT(OSSL_CIPHER_PARAM_MODE),
        GM_SIZE(OSSL_CIPHER_PARAM_KEYLEN),
        GM_SIZE(OSSL_CIPHER_PARAM_IVLEN),
        GM_SIZE(OSSL_CIPHER_PARAM_BLOCK_SIZE),
        OSSL_PARAM_int(OSSL_CIPHER_PARAM_AEAD, NULL),
        OSSL_PARAM_int(OSSL_CIPHER_PARAM_CUSTOM_IV, NULL),
        OSSL_PARAM_int(OSSL_CIPHER_PARAM_CTS, NULL),
        OSSL_PARAM_int(OSSL_CIPHER_PARAM_TLS1_MULTIBLOCK, NULL),
        OSSL_PARAM_int(OSSL_CIPHER_PARAM_HAS_RAND_KEY, NULL),
        OSSL_PARAM_int(ENCRYPT_THEN_MAC, NULL),
        OSSL_PARAM_END,
    };

    (void)provider;
    return LIST;
}

int gm_cipher_get_params(const gm_algorithm *algorithm, OSSL_PARAM params[])
{
    unsigned mode = algorithm->mode;
    bool padded = mode == EVP_CIPH_ECB_MODE || mode == EVP_CIPH_CBC_MODE;
    bool aead = mode == EVP_CIPH_GCM_MODE || mode == EVP_CIPH_CCM_MODE;

    return gm_answer_uint(NULL, params, OSSL_CIPHER_PARAM_MODE, mode) &&
           gm_answer_uint(NULL, params, OSSL_CIPHER_PARAM_KEYLEN, algorithm->key_len) &&
           gm_answer_uint(NULL, params, OSSL_CIPHER_PARAM_IVLEN, algorithm->iv_len) &&
           gm_answer_uint(NULL, params, OSSL_CIPHER_PARAM_BLOCK_SIZE, padded ? algorithm->block_len : 1) &&
           gm_answer_uint(NULL, params, OSSL_CIPHER_PARAM_AEAD, aead) &&
           gm_answer_uint(NULL, params, OSSL_CIPHER_PARAM_CUSTOM_IV, aead || mode == EVP_CIPH_XTS_MODE) &&
           gm_answer_uint(NULL, params, OSSL_CIPHER_PARAM_CTS, 0) &&
           gm_answer_uint(NULL, params, OSSL_CIPHER_PARAM_TLS1_MULTIBLOCK, 0) &&
           gm_answer_uint(NULL, params, OSSL_CIPHER_PARAM_HAS_RAND_KEY, 0) &&
           gm_answer_uint(NULL, params, ENCRYPT_THEN_MAC, 0);
}

static int init(gm_context *ctx, bool encrypt, const uint8_t *key, size_t key_len, const uint8_t *iv, size_t iv_len,
                const OSSL_PARAM params[])
{
    if (key && !gm_check_key_len(ctx, key_len))
        return 0;
    ctx->encrypt = encrypt;
    return ctx->algorithm->kind->init(ctx, key, iv, iv_len, params);
}

int gm_cipher_encrypt_init(void *ctx, const uint8_t *key, size_t key_len, const uint8_t *iv, size_t iv_len,
                           const OSSL_PARAM params[])
{
    return init(ctx, true, key, key_len, iv, iv_len, params);
}

int gm_cipher_decrypt_init(void *ctx, const uint8_t *key, size_t key_len, const uint8_t *iv, size_t iv_len,
                           const OSSL_PARAM params[])
{
    return init(ctx, false, key, key_len, iv, iv_len, params);
}

bool gm_cipher_answer_lengths(const gm_context *ctx, OSSL_PARAM params[], size_t iv_len, bool *ok)
{
    OSSL_PARAM *key = gm_param_find(params, OSSL_CIPHER_PARAM_KEYLEN),
               *iv = gm_param_find(params, OSSL_CIPHER_PARAM_IVLEN);

    *ok = (!key || gm_param_write_uint(ctx->provider, key, ctx->algorithm->key_len)) &&
          (!iv || gm_param_write_uint(ctx->provider, iv, iv_len));
    return !*ok || !params || !params[(key != NULL) + (iv != NULL)].key;
}

bool gm_cipher_answer_iv(const gm_context *ctx, OSSL_PARAM params[], const uint8_t *iv, size_t iv_len)
{
    return gm_answer_octets(ctx->provider, params, OSSL_CIPHER_PARAM_IV, iv, iv_len) &&
           gm_answer_octets(ctx->provider, params, OSSL_CIPHER_PARAM_UPDATED_IV, iv, iv_len);
}

bool gm_cipher_check_keylen_param(const gm_context *ctx, const OSSL_PARAM params[])
{
    uint64_t len = ctx->algorithm->key_len;

    return gm_param_read_uint(ctx->provider, gm_param_find(params, OSSL_CIPHER_PARAM_KEYLEN), SIZE_MAX, &len) &&
           gm_check_key_len(ctx, len);
}

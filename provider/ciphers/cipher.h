/* What the ciphers share, and each kind's entry points. */
#ifndef GM_CIPHER_H
#define GM_CIPHER_H

#include "algorithms.h"
#include "context.h"

int gm_cipher_get_params(const gm_algorithm *algorithm, OSSL_PARAM params[]);
OSSL_FUNC_cipher_gettable_params_fn gm_cipher_gettable_params;
OSSL_FUNC_cipher_encrypt_init_fn gm_cipher_encrypt_init, gm_cipher_decrypt_init;

#define GM_CIPHER_FUNCTIONS                                                                                       \
    GM_FUNCTION(OSSL_FUNC_CIPHER_DUPCTX, gm_context_dup), GM_FUNCTION(OSSL_FUNC_CIPHER_FREECTX, gm_context_free), \
        GM_FUNCTION(OSSL_FUNC_CIPHER_GETTABLE_PARAMS, gm_cipher_gettable_params),                                 \
        GM_FUNCTION(OSSL_FUNC_CIPHER_ENCRYPT_INIT, gm_cipher_encrypt_init),                                       \
        GM_FUNCTION(OSSL_FUNC_CIPHER_DECRYPT_INIT, gm_cipher_decrypt_init)

/* Answers `keylen` and `ivlen`. Returns true, with *ok set, if nothing else was asked for: hosts ask at every init. */
bool gm_cipher_answer_lengths(const gm_context *ctx, OSSL_PARAM params[], size_t iv_len, bool *ok);

/* Answers `iv` and `updated-iv`, for a cipher in which they are the same. */
bool gm_cipher_answer_iv(const gm_context *ctx, OSSL_PARAM params[], const uint8_t *iv, size_t iv_len);

/* Refuses a `keylen` that is not the cipher's. */
bool gm_cipher_check_keylen_param(const gm_context *ctx, const OSSL_PARAM params[]);

#define GM_CIPHER_GETTABLE                                                                                \
    GM_SIZE(OSSL_CIPHER_PARAM_KEYLEN), GM_SIZE(OSSL_CIPHER_PARAM_IVLEN), GM_OCTETS(OSSL_CIPHER_PARAM_IV), \
        GM_OCTETS(OSSL_CIPHER_PARAM_UPDATED_IV)

/* Each kind has these, named gm_KIND_update() and so on. one_shot() is EVP_Cipher(), and may be update(). */
#define GM_DECLARE_KIND(kind)                                     \
    OSSL_FUNC_cipher_update_fn gm_##kind##_update;                \
    OSSL_FUNC_cipher_final_fn gm_##kind##_final;                  \
    OSSL_FUNC_cipher_get_ctx_params_fn gm_##kind##_get_params;    \
    OSSL_FUNC_cipher_set_ctx_params_fn gm_##kind##_set_params;    \
    OSSL_FUNC_cipher_gettable_ctx_params_fn gm_##kind##_gettable; \
    OSSL_FUNC_cipher_settable_ctx_params_fn gm_##kind##_settable

#define GM_KIND_FUNCTIONS(kind, one_shot)                                                                             \
    GM_FUNCTION(OSSL_FUNC_CIPHER_UPDATE, gm_##kind##_update), GM_FUNCTION(OSSL_FUNC_CIPHER_FINAL, gm_##kind##_final), \
        GM_FUNCTION(OSSL_FUNC_CIPHER_CIPHER, one_shot),                                                               \
        GM_FUNCTION(OSSL_FUNC_CIPHER_GET_CTX_PARAMS, gm_##kind##_get_params),                                         \
        GM_FUNCTION(OSSL_FUNC_CIPHER_SET_CTX_PARAMS, gm_##kind##_set_params),                                         \
        GM_FUNCTION(OSSL_FUNC_CIPHER_GETTABLE_CTX_PARAMS, gm_##kind##_gettable),                                      \
        GM_FUNCTION(OSSL_FUNC_CIPHER_SETTABLE_CTX_PARAMS, gm_##kind##_settable)

extern const gm_kind GM_BLOCK_KIND, GM_XTS_KIND, GM_GCM_KIND, GM_CCM_KIND, GM_ZUC_KIND, GM_PIPELINE_KIND, GM_NCA6_KIND;

GM_DECLARE_KIND(block);
GM_DECLARE_KIND(xts_cipher);
GM_DECLARE_KIND(gcm_cipher);
GM_DECLARE_KIND(ccm_cipher);
GM_DECLARE_KIND(zuc_cipher);
GM_DECLARE_KIND(nca6);
OSSL_FUNC_cipher_cipher_fn gm_block_one_shot, gm_gcm_cipher_one_shot, gm_ccm_cipher_one_shot, gm_nca6_one_shot;

#define GM_BLOCK_FUNCTIONS GM_KIND_FUNCTIONS(block, gm_block_one_shot)
#define GM_XTS_FUNCTIONS GM_KIND_FUNCTIONS(xts_cipher, gm_xts_cipher_update)
#define GM_GCM_FUNCTIONS GM_KIND_FUNCTIONS(gcm_cipher, gm_gcm_cipher_one_shot)
#define GM_CCM_FUNCTIONS GM_KIND_FUNCTIONS(ccm_cipher, gm_ccm_cipher_one_shot)
#define GM_ZUC_FUNCTIONS GM_KIND_FUNCTIONS(zuc_cipher, gm_zuc_cipher_update)
#define GM_NCA6_FUNCTIONS GM_KIND_FUNCTIONS(nca6, gm_nca6_one_shot)

/* The pipeline calls of OpenSSL 3.5, which older headers lack and older hosts ignore. */
enum {
    GM_FUNC_PIPELINE_ENCRYPT_INIT = 15,
    GM_FUNC_PIPELINE_DECRYPT_INIT,
    GM_FUNC_PIPELINE_UPDATE,
    GM_FUNC_PIPELINE_FINAL
};

int gm_pipeline_init(void *ctx, const uint8_t *key, size_t key_len, size_t npipes, const uint8_t **iv, size_t iv_len,
                     const OSSL_PARAM params[]);
int gm_pipeline_update(void *ctx, size_t npipes, uint8_t **out, size_t *out_len, const size_t *room, const uint8_t **in,
                       const size_t *in_len);
int gm_pipeline_final(void *ctx, size_t npipes, uint8_t **out, size_t *out_len, const size_t *room);

#define GM_PIPELINE_FUNCTIONS                                                       \
    GM_ZUC_FUNCTIONS, GM_FUNCTION(GM_FUNC_PIPELINE_ENCRYPT_INIT, gm_pipeline_init), \
        GM_FUNCTION(GM_FUNC_PIPELINE_DECRYPT_INIT, gm_pipeline_init),               \
        GM_FUNCTION(GM_FUNC_PIPELINE_UPDATE, gm_pipeline_update),                   \
        GM_FUNCTION(GM_FUNC_PIPELINE_FINAL, gm_pipeline_final)

#endif

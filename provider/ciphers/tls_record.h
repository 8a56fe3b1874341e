/* What GCM and CCM share, which is mostly the TLS 1.2 record: an explicit IV, the text and the tag, in place. */
#ifndef GM_TLS_RECORD_H
#define GM_TLS_RECORD_H

#include "ciphers/cipher.h"

enum { TLS_AAD_LEN = 13, TLS_FIXED_IV_LEN = 4, TLS_EXPLICIT_IV_LEN = 8 };

typedef struct gm_tls_record {
    uint8_t aad[TLS_AAD_LEN];
    bool expected; /* the next update is a record */
    size_t tag_len;
} gm_tls_record;

/* Answers `iv` and `updated-iv`. These two modes have a reason of their own for a short buffer. */
GM_INLINE bool gm_aead_answer_iv(const gm_context *ctx, OSSL_PARAM params[], const uint8_t *iv, size_t iv_len)
{
    const OSSL_PARAM *asked[] = {gm_param_find(params, OSSL_CIPHER_PARAM_IV),
                                 gm_param_find(params, OSSL_CIPHER_PARAM_UPDATED_IV)};

    for (size_t i = 0; i < GM_COUNT(asked); i++)
        if (asked[i] && asked[i]->data && asked[i]->data_type == OSSL_PARAM_OCTET_STRING &&
            asked[i]->data_size < iv_len)
            return GM_REFUSEF(ctx, PROV_R_INVALID_IV_LENGTH, "has a %zu-byte IV, and room for %zu", iv_len,
                              asked[i]->data_size);
    return gm_cipher_answer_iv(ctx, params, iv, iv_len);
}

/* Takes `tlsaad`. Its length field counts the explicit IV, and a decryption's tag; the one that is MACed does not. */
GM_INLINE bool gm_tls_record_expect(gm_tls_record *record, const gm_context *ctx, const OSSL_PARAM *p, size_t tag_len,
                                    int reason)
{
    if (!gm_param_is_octets(ctx->provider, p))
        return false;
    if (p->data_size != TLS_AAD_LEN)
        return GM_REFUSEF(ctx, reason, "takes a %d-byte tlsaad, got %zu", TLS_AAD_LEN, p->data_size);

    const uint8_t *aad = p->data;
    size_t len = (size_t)aad[11] << 8 | aad[12], overhead = TLS_EXPLICIT_IV_LEN + (ctx->encrypt ? 0 : tag_len);

    if (len < overhead)
        return GM_REFUSEF(ctx, reason, "cannot take a TLS record of only %zu bytes", len);
    memcpy(record->aad, aad, TLS_AAD_LEN);
    record->aad[11] = (uint8_t)((len - overhead) >> 8);
    record->aad[12] = (uint8_t)(len - overhead);
    record->expected = true;
    record->tag_len = tag_len;
    return true;
}

GM_INLINE bool gm_tls_record_check(const gm_context *ctx, const uint8_t *out, const uint8_t *in, size_t len,
                                   size_t tag_len)
{
    return (in && out == in && len >= TLS_EXPLICIT_IV_LEN + tag_len) ||
           GM_REFUSE(ctx, PROV_R_CIPHER_OPERATION_FAILED, "takes a TLS record whole and in place");
}

#endif

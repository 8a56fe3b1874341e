#include "stream.h"

#include "check.h"
#include "data.h"

stream stream_new(const message *m)
{
    const algorithm *a = m->algorithm;
    stream s = {.message = m};

    if (a->mac) {
        s.mac = EVP_MAC_CTX_new(a->mac);
        check(s.mac);
    } else {
        s.cipher = EVP_CIPHER_CTX_new();
        check(s.cipher);
        check_ok(EVP_CipherInit_ex2(s.cipher, a->cipher, NULL, NULL, !m->decrypt, NULL));
        check_ok(EVP_CIPHER_CTX_set_padding(s.cipher, 0));
    }
    message_prepare(m);
    return s;
}

stream stream_copy(const stream *s)
{
    stream copy = *s;

    if (s->mac) {
        copy.mac = EVP_MAC_CTX_dup(s->mac);
        check(copy.mac);
    } else {
        copy.cipher = EVP_CIPHER_CTX_new();
        check(copy.cipher);
        check_ok(EVP_CIPHER_CTX_copy(copy.cipher, s->cipher));
    }
    return copy;
}

void stream_free(const stream *s)
{
    EVP_CIPHER_CTX_free(s->cipher);
    EVP_MAC_CTX_free(s->mac);
}

int stream_set(const stream *s, const OSSL_PARAM *params)
{
    return s->mac ? EVP_MAC_CTX_set_params(s->mac, params) : EVP_CIPHER_CTX_set_params(s->cipher, params);
}

int stream_get(const stream *s, OSSL_PARAM *params)
{
    return s->mac ? EVP_MAC_CTX_get_params(s->mac, params) : EVP_CIPHER_CTX_get_params(s->cipher, params);
}

/* The other two AEADs need the tag's length before any data. */
static bool is_gcm(const message *m)
{
    return m->algorithm->mode == EVP_CIPH_GCM_MODE;
}

int stream_configure(const stream *s)
{
    const message *m = s->message;
    const algorithm *a = m->algorithm;
    size_t iv_len = m->iv_len, tag_len = m->tag_len;
    uint64_t nbits = message_nbits(m), aad_nbits = message_aad_nbits(m);
    OSSL_PARAM params[5], *next = params;

    if (a->mac)
        *next++ = OSSL_PARAM_construct_size_t("size", &tag_len);
    else if (iv_len != (size_t)EVP_CIPHER_CTX_get_iv_length(s->cipher))
        *next++ = OSSL_PARAM_construct_size_t("ivlen", &iv_len);
    if (a->aead && !is_gcm(m))
        *next++ = OSSL_PARAM_construct_octet_string("tag", m->decrypt ? m->tag_out : NULL, tag_len);
    if (m->in_bits)
        *next++ = OSSL_PARAM_construct_uint64("bits", &nbits);
    if (m->in_bits && a->aead)
        *next++ = OSSL_PARAM_construct_uint64("aad-bits", &aad_nbits);
    if (m->ieee)
        *next++ = OSSL_PARAM_construct_utf8_string("xts_standard", "IEEE", 0);
    *next = OSSL_PARAM_construct_end();
    return next == params || stream_set(s, params);
}

int stream_init(stream *s, const uint8_t *key, const uint8_t *iv, const OSSL_PARAM *params)
{
    const message *m = s->message;

    s->nin = s->nout = 0;
    message_prepare(m);
    if (s->cipher)
        return EVP_CipherInit_ex2(s->cipher, NULL, key, iv, !m->decrypt, params);

    OSSL_PARAM all[8], *next = all;

    if (iv)
        *next++ = OSSL_PARAM_construct_octet_string("iv", (void *)iv, m->iv_len);
    for (; params && params->key; params++) {
        check(next < all + GM_COUNT(all) - 1);
        *next++ = *params;
    }
    *next = OSSL_PARAM_construct_end();
    return EVP_MAC_init(s->mac, key, key ? m->algorithm->key_len : 0, next == all ? NULL : all);
}

int stream_feed_aad(const stream *s)
{
    const message *m = s->message;
    bool ccm = m->algorithm->mode == EVP_CIPH_CCM_MODE;
    int len = (int)m->aad_len, ignored = 0;

    if (ccm && !EVP_CipherUpdate(s->cipher, NULL, &ignored, NULL, (int)m->len))
        return 0;
    if (len == 0)
        return 1;

    int cut = ccm ? 0 : (int)random_below(m->aad_len);

    return (cut == 0 || EVP_CipherUpdate(s->cipher, NULL, &ignored, m->aad, cut)) &&
           EVP_CipherUpdate(s->cipher, NULL, &ignored, m->aad + cut, len - cut);
}

int stream_start(stream *s)
{
    const message *m = s->message;

    /* The first init ends any earlier message, and sets the direction that the tag parameter depends on. */
    return stream_init(s, NULL, NULL, NULL) && stream_configure(s) && stream_init(s, m->key, m->iv, NULL) &&
           stream_feed_aad(s);
}

int stream_feed(stream *s, size_t len)
{
    const message *m = s->message;
    int written = 0;
    int ok = s->mac ? EVP_MAC_update(s->mac, m->in + s->nin, len)
                    : EVP_CipherUpdate(s->cipher, m->out + s->nout, &written, m->in + s->nin, (int)len);

    if (ok) {
        s->nin += len;
        s->nout += (size_t)written;
    }
    return ok;
}

int stream_final(stream *s)
{
    const message *m = s->message;
    int written = 0;

    if (s->mac)
        return EVP_MAC_final(s->mac, m->tag_out, &s->nout, m->tag_len);
    if (is_gcm(m) && m->decrypt && !stream_set(s, PARAMS(OCTETS("tag", m->tag_out, m->tag_len))))
        return 0;
    if (!EVP_CipherFinal_ex(s->cipher, m->out + s->nout, &written))
        return 0;
    s->nout += (size_t)written;
    return !m->algorithm->aead || m->decrypt || stream_get(s, PARAMS(OCTETS("tag", m->tag_out, m->tag_len)));
}

int stream_finish(stream *s)
{
    return stream_feed(s, s->message->len - s->nin) && stream_final(s);
}

void stream_check(stream *s)
{
    const message *m = s->message;

    check_ok(stream_finish(s));
    check(s->nout == (s->mac ? m->tag_len : m->len));
    message_check(m);
}

void check_cut(const message *m, size_t cut)
{
    message run = *m;

    for (int decrypt = 0; decrypt <= (m->algorithm->cipher != NULL); decrypt++) {
        run.decrypt = decrypt;
        stream s = stream_new(&run);

        check_ok(stream_start(&s));
        if (cut > 0 && !m->algorithm->one_update)
            check_ok(stream_feed(&s, cut));
        stream_check(&s);
        stream_free(&s);
    }
}

void check_whole(const message *m)
{
    check_cut(m, 0);
}

void answer_by_evp(const message *m)
{
    stream s = stream_new(m);

    check_ok(stream_start(&s) && stream_finish(&s));
    memcpy(m->ciphertext, m->out, m->len);
    memcpy(m->tag, m->tag_out, m->tag_len);
    stream_free(&s);
}

void check_octets(const stream *s, const char *name, const uint8_t *expected, size_t len)
{
    uint8_t copy[MESSAGE_MAX_IV_LEN];
    void *pointer = NULL;
    OSSL_PARAM *as_string = PARAMS(OCTETS(name, copy, sizeof copy));
    OSSL_PARAM *as_pointer = PARAMS(OSSL_PARAM_octet_ptr(name, &pointer, len));

    check_ok(stream_get(s, as_string) && stream_get(s, as_pointer));
    check(as_string->return_size == len && as_pointer->return_size == len && pointer);
    check_bytes(copy, expected, len);
    check_bytes(pointer, expected, len);
}

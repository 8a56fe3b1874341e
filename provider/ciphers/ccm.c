/*
 * SM4-CCM, as the default provider behaves. A message is the text's length (an update with no buffers, needed only
 * before associated data), the associated data in one update, and the text in one update.
 */
#include "modes/ccm.h"
#include "ciphers/tls_record.h"

enum {
    MAX_TAG_LEN = 16,
    MAX_NONCE_LEN = 13,
    NONCE_LENS = 0x3f80, /* 7 to 13 */
    TAG_LENS = 0x15550,  /* 4, 6, ..., 16 */
};

typedef struct {
    gm_context ctx;
    gm_ccm ccm;
    enum { NO_NONCE, NONCE_WAITING, LENGTH_KNOWN, DONE, FORGED } state;
    uint8_t nonce[MAX_NONCE_LEN], tag[MAX_TAG_LEN];
    size_t nonce_len, tag_len, text_len;
    bool has_key;
    bool tag_to_check, tag_to_give;
    gm_tls_record record;
} ccm_context;

static bool refuse(const ccm_context *c, const char *why)
{
    return GM_REFUSEF(&c->ctx, PROV_R_CIPHER_OPERATION_FAILED, "%s", why);
}

static void set_up(gm_context *ctx)
{
    ccm_context *c = (ccm_context *)ctx;

    c->nonce_len = 7;
    c->tag_len = 12;
}

static bool init(gm_context *ctx, const uint8_t *key, const uint8_t *iv, size_t iv_len, const OSSL_PARAM params[])
{
    ccm_context *c = (ccm_context *)ctx;
    gm_block *block = gm_context_tail(ctx);

    if (iv) {
        if (!gm_check_len_in(ctx, PROV_R_INVALID_IV_LENGTH, "IV", 1U << c->nonce_len, iv_len))
            return false;
        memcpy(c->nonce, iv, iv_len);
        c->state = NONCE_WAITING;
        c->tag_to_give = false;
    }
    if (key) {
        block->kernel->set_key(block, key);
        c->has_key = true;
        if (c->state == LENGTH_KNOWN)
            c->state = NONCE_WAITING;
    }
    return gm_ccm_cipher_set_params(c, params);
}

static bool start(ccm_context *c, size_t text_len)
{
    if (!gm_ccm_fits(c->nonce_len, text_len))
        return GM_REFUSEF(&c->ctx, PROV_R_CIPHER_OPERATION_FAILED, "cannot take %zu bytes with a %zu-byte nonce",
                          text_len, c->nonce_len);
    gm_ccm_start(&c->ccm, c->nonce, c->nonce_len, c->tag_len, text_len);
    c->text_len = text_len;
    c->state = LENGTH_KNOWN;
    return true;
}

/* Writes the tag, or checks it and on a mismatch zeroes the output. */
static bool seal_or_open(ccm_context *c, uint8_t *out, const uint8_t *in, uint8_t *tag)
{
    uint8_t computed[MAX_TAG_LEN];

    gm_ccm_text(&c->ccm, gm_context_tail(&c->ctx), c->ctx.encrypt, out, in, c->text_len, computed);
    if (c->ctx.encrypt)
        memcpy(tag, computed, c->tag_len);
    c->state = c->ctx.encrypt || gm_equal(computed, tag, c->tag_len) ? DONE : FORGED;
    gm_wipe(computed, sizeof computed);
    if (c->state == FORGED && c->text_len)
        gm_wipe(out, c->text_len);
    return c->state == DONE || refuse(c, "found a wrong tag");
}

static bool take_text(ccm_context *c, uint8_t *out, const uint8_t *in, size_t len)
{
    if (c->state == NONCE_WAITING && !start(c, len))
        return false;
    if (len != c->text_len)
        return GM_REFUSEF(&c->ctx, PROV_R_CIPHER_OPERATION_FAILED,
                          "expects its %zu bytes of text in one update, got %zu", c->text_len, len);
    if (!c->ctx.encrypt && !c->tag_to_check)
        return refuse(c, "needs the tag before the text");
    c->tag_to_check = false;
    c->tag_to_give = c->ctx.encrypt;
    return seal_or_open(c, out, in, c->tag);
}

static bool take_aad(ccm_context *c, const uint8_t *aad, size_t len)
{
    if (len == 0)
        return true;
    if (c->state != LENGTH_KNOWN)
        return refuse(c, "needs the text's length before associated data");
    if (c->ccm.has_aad)
        return refuse(c, "takes associated data in one update");
    gm_ccm_aad(&c->ccm, gm_context_tail(&c->ctx), aad, len);
    return true;
}

/* The explicit IV of an encryption is the record's sequence number. */
static bool tls_record(ccm_context *c, uint8_t *record, size_t *out_len, const uint8_t *in, size_t len)
{
    if (!gm_tls_record_check(&c->ctx, record, in, len, c->tag_len))
        return false;

    uint8_t *text = record + TLS_EXPLICIT_IV_LEN;
    size_t text_len = len - TLS_EXPLICIT_IV_LEN - c->tag_len;

    memcpy(c->nonce + TLS_FIXED_IV_LEN, c->ctx.encrypt ? c->record.aad : record, TLS_EXPLICIT_IV_LEN);
    if (!start(c, text_len))
        return false;
    memcpy(record, c->nonce + TLS_FIXED_IV_LEN, TLS_EXPLICIT_IV_LEN);
    gm_ccm_aad(&c->ccm, gm_context_tail(&c->ctx), c->record.aad, TLS_AAD_LEN);
    if (!seal_or_open(c, text, text, text + text_len))
        return false;
    *out_len = c->ctx.encrypt ? len : text_len;
    return true;
}

static bool check_in_message(const ccm_context *c)
{
    return c->state == NONCE_WAITING || c->state == LENGTH_KNOWN ||
           refuse(c, c->state == NO_NONCE ? "has no IV" : "needs a new IV for each message");
}

int gm_ccm_cipher_update(void *ctx, uint8_t *out, size_t *out_len, size_t room, const uint8_t *in, size_t in_len)
{
    ccm_context *c = ctx;

    *out_len = 0;
    if (out && !in)
        return gm_check_input(ctx, in, in_len) && gm_ccm_cipher_final(c, out, out_len, room);
    if (out && !gm_check_room(ctx, out, room, in_len))
        return 0;
    if (!c->has_key)
        return refuse(c, "has no key");
    if (c->record.expected)
        return tls_record(c, out, out_len, in, in_len);
    if (!check_in_message(c) || !(out  ? take_text(c, out, in, in_len)
                                  : in ? take_aad(c, in, in_len)
                                       : start(c, in_len)))
        return 0;
    *out_len = in_len;
    return 1;
}

int gm_ccm_cipher_one_shot(void *ctx, uint8_t *out, size_t *out_len, size_t room, const uint8_t *in, size_t in_len)
{
    if (!gm_ccm_cipher_update(ctx, out, out_len, room, in, in_len))
        return 0;
    *out_len = in_len; /* even of a TLS record that has shrunk */
    return 1;
}

/* A message that has had no text by now is an empty one, and a decryption still has to check its tag. */
int gm_ccm_cipher_final(void *ctx, uint8_t *out, size_t *out_len, size_t room)
{
    ccm_context *c = ctx;

    (void)room;
    *out_len = 0;
    if (!c->has_key)
        return refuse(c, "has no key");
    if (c->record.expected && c->state != DONE)
        return tls_record(c, out, out_len, NULL, 0);
    if (c->state == FORGED)
        return refuse(c, "found a wrong tag");
    return c->state == DONE || (check_in_message(c) && take_text(c, out, NULL, 0));
}

const OSSL_PARAM *gm_ccm_cipher_gettable(void *ctx, void *provider)
{
    static const OSSL_PARAM LIST[] = {GM_CIPHER_GETTABLE, GM_SIZE(OSSL_CIPHER_PARAM_AEAD_TAGLEN),
                                      GM_OCTETS(OSSL_CIPHER_PARAM_AEAD_TAG),
                                      GM_SIZE(OSSL_CIPHER_PARAM_AEAD_TLS1_AAD_PAD), OSSL_PARAM_END};

    (void)ctx, (void)provider;
    return LIST;
}

static bool give_tag(ccm_context *c, OSSL_PARAM *p)
{
    if (!c->ctx.encrypt || !c->tag_to_give)
        return GM_REFUSE(&c->ctx, PROV_R_TAG_NOT_SET, "gives a tag once, after encrypting the text");
    if (!gm_param_is_octets(c->ctx.provider, p) ||
        !gm_check_len_in(&c->ctx, PROV_R_INVALID_TAG_LENGTH, "tag", 1U << c->tag_len, p->data_size))
        return false;
    c->tag_to_give = false;
    return gm_param_write_octets(c->ctx.provider, p, c->tag, c->tag_len);
}

int gm_ccm_cipher_get_params(void *ctx, OSSL_PARAM params[])
{
    ccm_context *c = ctx;
    OSSL_PARAM *tag = gm_param_find(params, OSSL_CIPHER_PARAM_AEAD_TAG);
    bool ok;

    if (gm_cipher_answer_lengths(ctx, params, c->nonce_len, &ok))
        return ok;
    return gm_aead_answer_iv(ctx, params, c->nonce, c->nonce_len) &&
           gm_answer_uint(c->ctx.provider, params, OSSL_CIPHER_PARAM_AEAD_TAGLEN, c->tag_len) &&
           gm_answer_uint(c->ctx.provider, params, OSSL_CIPHER_PARAM_AEAD_TLS1_AAD_PAD, c->record.tag_len) &&
           (!tag || give_tag(c, tag));
}

const OSSL_PARAM *gm_ccm_cipher_settable(void *ctx, void *provider)
{
    static const OSSL_PARAM LIST[] = {GM_SIZE(OSSL_CIPHER_PARAM_IVLEN), GM_OCTETS(OSSL_CIPHER_PARAM_AEAD_TAG),
                                      GM_OCTETS(OSSL_CIPHER_PARAM_AEAD_TLS1_AAD),
                                      GM_OCTETS(OSSL_CIPHER_PARAM_AEAD_TLS1_IV_FIXED), OSSL_PARAM_END};

    (void)ctx, (void)provider;
    return LIST;
}

/* With no data, only the length is set. The length is part of the first block, so it cannot change after that. */
static bool set_tag(ccm_context *c, const OSSL_PARAM *p)
{
    if (p->data_type != OSSL_PARAM_OCTET_STRING)
        return gm_param_is_octets(c->ctx.provider, p);
    if (!gm_check_len_in(&c->ctx, PROV_R_INVALID_TAG_LENGTH, "tag",
                         c->state == LENGTH_KNOWN ? 1U << c->tag_len : TAG_LENS, p->data_size))
        return false;
    if (p->data && c->ctx.encrypt)
        return GM_REFUSE(&c->ctx, PROV_R_TAG_NOT_NEEDED, "takes a tag only to decrypt");
    if (p->data || p->data_size != c->tag_len) {
        c->tag_to_check = p->data != NULL;
        c->tag_to_give = false;
    }
    if (p->data)
        memcpy(c->tag, p->data, p->data_size);
    c->tag_len = p->data_size;
    return true;
}

static bool set_nonce_len(ccm_context *c, const OSSL_PARAM *p)
{
    uint64_t len = 0;

    if (!gm_param_read_uint(c->ctx.provider, p, SIZE_MAX, &len) ||
        !gm_check_len_in(&c->ctx, PROV_R_INVALID_IV_LENGTH, "IV", NONCE_LENS, len))
        return false;
    if (len != c->nonce_len)
        c->state = NO_NONCE;
    c->nonce_len = (size_t)len;
    return true;
}

static bool set_fixed_nonce(ccm_context *c, const OSSL_PARAM *p)
{
    if (!gm_param_is_octets(c->ctx.provider, p) ||
        !gm_check_len_in(&c->ctx, PROV_R_INVALID_IV_LENGTH, p->key, 1U << TLS_FIXED_IV_LEN, p->data_size))
        return false;
    memcpy(c->nonce, p->data, TLS_FIXED_IV_LEN);
    return true;
}

int gm_ccm_cipher_set_params(void *ctx, const OSSL_PARAM params[])
{
    ccm_context *c = ctx;
    const OSSL_PARAM *tag = gm_param_find(params, OSSL_CIPHER_PARAM_AEAD_TAG);
    const OSSL_PARAM *nonce_len = gm_param_find(params, OSSL_CIPHER_PARAM_IVLEN);
    const OSSL_PARAM *aad = gm_param_find(params, OSSL_CIPHER_PARAM_AEAD_TLS1_AAD);
    const OSSL_PARAM *fixed = gm_param_find(params, OSSL_CIPHER_PARAM_AEAD_TLS1_IV_FIXED);

    return (!tag || set_tag(c, tag)) && (!nonce_len || set_nonce_len(c, nonce_len)) &&
           (!aad || gm_tls_record_expect(&c->record, ctx, aad, c->tag_len, PROV_R_INVALID_DATA)) &&
           (!fixed || set_fixed_nonce(c, fixed));
}

const gm_kind GM_CCM_KIND = {.head_size = sizeof(ccm_context), .set_up = set_up, .init = init};

/* SM4-GCM, as the default provider behaves. */
#include <unistd.h>

#include "ciphers/tls_record.h"
#include "modes/gcm.h"

#define IV_GENERATED "iv-generated"

enum { TAG_LEN = 16, MAX_IV_LEN = 128, MIN_RANDOM_IV_LEN = 12 };

typedef struct {
    gm_context ctx;
    gm_gcm gcm;
    enum { NO_IV, IV_WAITING, IN_MESSAGE, IV_SPENT } state;
    uint8_t iv[MAX_IV_LEN], tag[TAG_LEN];
    size_t iv_len;
    size_t tag_len;    /* 0 until there is a tag */
    bool tag_to_check; /* the caller has given it, and no final has used it */
    bool tag_to_give;  /* it is that of the latest message */
    bool has_key, iv_is_random;
    bool iv_counts; /* TLS: the IV has a fixed part, and its last 8 bytes count records */
    gm_tls_record record;
} gcm_context;

static bool refuse(const gcm_context *c, const char *why)
{
    return GM_REFUSEF(&c->ctx, PROV_R_CIPHER_OPERATION_FAILED, "%s", why);
}

static void set_up(gm_context *ctx)
{
    ((gcm_context *)ctx)->iv_len = ctx->algorithm->iv_len;
}

static bool check_iv_len(const gm_context *ctx, uint64_t len)
{
    return (len > 0 && len <= MAX_IV_LEN) ||
           GM_REFUSEF(ctx, PROV_R_INVALID_IV_LENGTH, "takes a 1 to %d-byte IV, got %llu", MAX_IV_LEN,
                      (unsigned long long)len);
}

static bool init(gm_context *ctx, const uint8_t *key, const uint8_t *iv, size_t iv_len, const OSSL_PARAM params[])
{
    gcm_context *c = (gcm_context *)ctx;
    gm_block *block = gm_context_tail(ctx);

    if (iv) {
        if (!check_iv_len(ctx, iv_len))
            return false;
        memcpy(c->iv, iv, iv_len);
        c->iv_len = iv_len;
        c->state = IV_WAITING;
    }
    if (key) {
        block->kernel->set_key(block, key);
        gm_gcm_set_key(&c->gcm, block, ctx->provider->backend->polyval);
        c->has_key = true;
        if (c->state == IN_MESSAGE)
            c->state = IV_SPENT;
    }
    return gm_gcm_cipher_set_params(c, params);
}

static bool randomise_iv(gcm_context *c, size_t from)
{
    if (getentropy(c->iv + from, c->iv_len - from) != 0)
        return refuse(c, "could not get random bytes for an IV");
    c->iv_is_random = true;
    return true;
}

static void start(gcm_context *c)
{
    gm_gcm_start(&c->gcm, c->iv, c->iv_len);
    c->state = IN_MESSAGE;
    c->tag_to_give = false;
}

/* An encryption that was given no IV gets a random one. */
static bool enter_message(gcm_context *c)
{
    if (!c->has_key)
        return refuse(c, "has no key");
    if (c->state == IV_SPENT)
        return refuse(c, "needs a new IV for each message");
    if (c->state == NO_IV && (!c->ctx.encrypt || c->iv_len < MIN_RANDOM_IV_LEN))
        return refuse(c, "has no IV");
    if (c->state == NO_IV && !randomise_iv(c, 0))
        return false;
    if (c->state != IN_MESSAGE)
        start(c);
    return true;
}

/* Starts a message with the counting IV. Its last len bytes go to the encrypting caller, or come from the other. */
static bool start_counted(gcm_context *c, uint8_t *explicit_iv, size_t len, bool give)
{
    if (!c->iv_counts || !c->has_key || c->iv_len < TLS_EXPLICIT_IV_LEN)
        return refuse(c, "needs a key and tlsivfixed first");
    if (!give && (c->ctx.encrypt || len == 0 || len > c->iv_len))
        return refuse(c, "takes tlsivinv in a decryption, and no longer than the IV");
    if (!give)
        memcpy(c->iv + c->iv_len - len, explicit_iv, len);
    start(c);
    if (give) {
        uint8_t *counter = c->iv + c->iv_len - TLS_EXPLICIT_IV_LEN;

        len = len == 0 || len > c->iv_len ? c->iv_len : len;
        memcpy(explicit_iv, c->iv + c->iv_len - len, len);
        gm_store_be64(counter, gm_load_be64(counter) + 1);
    }
    return true;
}

static bool check_tag(gcm_context *c, const uint8_t *received, size_t len)
{
    uint8_t tag[TAG_LEN];

    gm_gcm_tag(&c->gcm, gm_context_tail(&c->ctx), tag);
    bool right = gm_equal(tag, received, len);
    gm_wipe(tag, sizeof tag);
    return right;
}

static bool tls_record(gcm_context *c, uint8_t *record, size_t *out_len, const uint8_t *in, size_t len)
{
    gm_block *block = gm_context_tail(&c->ctx);
    bool ok = gm_tls_record_check(&c->ctx, record, in, len, TAG_LEN) &&
              start_counted(c, record, TLS_EXPLICIT_IV_LEN, c->ctx.encrypt);

    if (ok) {
        uint8_t *text = record + TLS_EXPLICIT_IV_LEN;
        size_t text_len = len - TLS_EXPLICIT_IV_LEN - TAG_LEN;

        gm_gcm_aad(&c->gcm, c->record.aad, TLS_AAD_LEN);
        gm_gcm_text(&c->gcm, block, c->ctx.encrypt, text, text, text_len);
        if (c->ctx.encrypt)
            gm_gcm_tag(&c->gcm, block, text + text_len);
        else if (!(ok = check_tag(c, text + text_len, TAG_LEN) || refuse(c, "found a wrong tag")))
            gm_wipe(text, text_len);
        *out_len = c->ctx.encrypt ? len : text_len;
        c->tag_len = TAG_LEN;
        c->tag_to_check = false;
    }
    c->state = IV_SPENT;
    c->record.expected = false;
    return ok;
}

static bool take_data(gm_context *ctx, uint8_t *out, size_t *out_len, size_t room, const uint8_t *in, size_t in_len)
{
    gcm_context *c = (gcm_context *)ctx;

    if (!gm_check_input(ctx, in, in_len) || (out && !gm_check_room(ctx, out, room, in_len)))
        return false;
    if (c->record.expected)
        return tls_record(c, out, out_len, in, in_len);
    if (!enter_message(c))
        return false;
    if (!out && c->gcm.text_len)
        return refuse(c, "takes associated data before the text");
    if (in_len > (out ? GM_GCM_MAX_TEXT_LEN - c->gcm.text_len : GM_GCM_MAX_AAD_LEN - c->gcm.aad_len))
        return refuse(c, "was given more than one message can hold");
    if (in_len == 0)
        return true;
    if (out)
        gm_gcm_text(&c->gcm, gm_context_tail(ctx), c->ctx.encrypt, out, in, in_len);
    else
        gm_gcm_aad(&c->gcm, in, in_len);
    *out_len = in_len;
    return true;
}

int gm_gcm_cipher_update(void *ctx, uint8_t *out, size_t *out_len, size_t room, const uint8_t *in, size_t in_len)
{
    *out_len = 0;
    return in_len == 0 || take_data(ctx, out, out_len, room, in, in_len);
}

int gm_gcm_cipher_final(void *ctx, uint8_t *out, size_t *out_len, size_t room)
{
    gcm_context *c = ctx;

    (void)room;
    *out_len = 0;
    if (c->record.expected)
        return tls_record(c, out, out_len, NULL, 0);
    if (!enter_message(c))
        return 0;
    if (!c->ctx.encrypt && !c->tag_to_check)
        return GM_REFUSE(&c->ctx, PROV_R_TAG_NOT_SET, "was given no tag to check");
    c->state = IV_SPENT;
    c->tag_to_check = false;
    /* A wrong tag raises no error: an empty queue is how some callers tell a forgery from a fault. */
    if (!c->ctx.encrypt)
        return check_tag(c, c->tag, c->tag_len);
    gm_gcm_tag(&c->gcm, gm_context_tail(ctx), c->tag);
    c->tag_len = TAG_LEN;
    c->tag_to_give = true;
    return 1;
}

int gm_gcm_cipher_one_shot(void *ctx, uint8_t *out, size_t *out_len, size_t room, const uint8_t *in, size_t in_len)
{
    if (!in)
        return gm_gcm_cipher_final(ctx, out, out_len, room);
    if (!take_data(ctx, out, out_len, room, in, in_len))
        return 0;
    *out_len = in_len; /* even of a TLS record that has shrunk */
    return 1;
}

const OSSL_PARAM *gm_gcm_cipher_gettable(void *ctx, void *provider)
{
    static const OSSL_PARAM LIST[] = {GM_CIPHER_GETTABLE,
                                      GM_SIZE(OSSL_CIPHER_PARAM_AEAD_TAGLEN),
                                      GM_OCTETS(OSSL_CIPHER_PARAM_AEAD_TAG),
                                      GM_SIZE(OSSL_CIPHER_PARAM_AEAD_TLS1_AAD_PAD),
                                      GM_OCTETS(OSSL_CIPHER_PARAM_AEAD_TLS1_GET_IV_GEN),
                                      GM_UINT(IV_GENERATED),
                                      OSSL_PARAM_END};

    (void)ctx, (void)provider;
    return LIST;
}

static bool check_tag_len(const gm_context *ctx, int reason, size_t len)
{
    return gm_check_len_in(ctx, reason, "tag", (2U << TAG_LEN) - 2, len);
}

static bool give_tag(gcm_context *c, OSSL_PARAM *p)
{
    if (!c->ctx.encrypt || !c->tag_to_give)
        return GM_REFUSE(&c->ctx, PROV_R_INVALID_TAG, "gives a tag after the final of an encryption");
    return check_tag_len(&c->ctx, PROV_R_INVALID_TAG, p->data_size) &&
           gm_param_write_octets(c->ctx.provider, p, c->tag, p->data_size);
}

int gm_gcm_cipher_get_params(void *ctx, OSSL_PARAM params[])
{
    gcm_context *c = ctx;
    const gm_provider *provider = c->ctx.provider;
    bool ok;

    if (gm_cipher_answer_lengths(ctx, params, c->iv_len, &ok))
        return ok;
    if (c->state == NO_IV &&
        (gm_param_find(params, OSSL_CIPHER_PARAM_IV) || gm_param_find(params, OSSL_CIPHER_PARAM_UPDATED_IV)))
        return refuse(c, "has no IV");

    OSSL_PARAM *tag = gm_param_find(params, OSSL_CIPHER_PARAM_AEAD_TAG);
    OSSL_PARAM *next_iv = gm_param_find(params, OSSL_CIPHER_PARAM_AEAD_TLS1_GET_IV_GEN);

    return gm_aead_answer_iv(ctx, params, c->iv, c->iv_len) &&
           gm_answer_uint(provider, params, OSSL_CIPHER_PARAM_AEAD_TAGLEN, c->tag_len ? c->tag_len : TAG_LEN) &&
           gm_answer_uint(provider, params, OSSL_CIPHER_PARAM_AEAD_TLS1_AAD_PAD, c->record.tag_len) &&
           gm_answer_uint(provider, params, IV_GENERATED, c->iv_is_random) && (!tag || give_tag(c, tag)) &&
           (!next_iv ||
            (gm_param_is_octets(provider, next_iv) && start_counted(c, next_iv->data, next_iv->data_size, true)));
}

const OSSL_PARAM *gm_gcm_cipher_settable(void *ctx, void *provider)
{
    static const OSSL_PARAM LIST[] = {GM_SIZE(OSSL_CIPHER_PARAM_IVLEN),
                                      GM_OCTETS(OSSL_CIPHER_PARAM_AEAD_TAG),
                                      GM_OCTETS(OSSL_CIPHER_PARAM_AEAD_TLS1_AAD),
                                      GM_OCTETS(OSSL_CIPHER_PARAM_AEAD_TLS1_IV_FIXED),
                                      GM_OCTETS(OSSL_CIPHER_PARAM_AEAD_TLS1_SET_IV_INV),
                                      OSSL_PARAM_END};

    (void)ctx, (void)provider;
    return LIST;
}

static bool set_tag(gcm_context *c, const OSSL_PARAM *p)
{
    if (!gm_param_is_octets(c->ctx.provider, p) ||
        !check_tag_len(&c->ctx, p->data_size ? PROV_R_FAILED_TO_GET_PARAMETER : PROV_R_INVALID_TAG, p->data_size))
        return false;
    if (c->ctx.encrypt)
        return GM_REFUSE(&c->ctx, PROV_R_INVALID_TAG, "takes a tag only to decrypt");
    memcpy(c->tag, p->data, p->data_size);
    c->tag_len = p->data_size;
    c->tag_to_check = true;
    c->tag_to_give = false;
    return true;
}

static bool set_iv_len(gcm_context *c, const OSSL_PARAM *p)
{
    uint64_t len = 0;

    if (!gm_param_read_uint(c->ctx.provider, p, SIZE_MAX, &len) || !check_iv_len(&c->ctx, len))
        return false;
    if (len != c->iv_len && c->state != NO_IV)
        c->state = IV_SPENT;
    c->iv_len = (size_t)len;
    return true;
}

/* A size of -1 means the whole IV. Otherwise an encryption starts the rest at random. */
static bool set_fixed_iv(gcm_context *c, const OSSL_PARAM *p)
{
    bool whole = p->data_size == SIZE_MAX;
    size_t len = whole ? c->iv_len : p->data_size;

    if (!gm_param_is_octets(c->ctx.provider, p))
        return false;
    if (!whole && (len < TLS_FIXED_IV_LEN || len > c->iv_len || c->iv_len - len < TLS_EXPLICIT_IV_LEN))
        return GM_REFUSEF(&c->ctx, PROV_R_FAILED_TO_GET_PARAMETER, "cannot fix %zu bytes of a %zu-byte IV", len,
                          c->iv_len);
    memcpy(c->iv, p->data, len);
    if (!whole && c->ctx.encrypt && !randomise_iv(c, len))
        return false;
    c->iv_counts = true;
    c->state = IV_WAITING;
    return true;
}

int gm_gcm_cipher_set_params(void *ctx, const OSSL_PARAM params[])
{
    gcm_context *c = ctx;

    if (gm_params_empty(params))
        return 1;

    const OSSL_PARAM *tag = gm_param_find(params, OSSL_CIPHER_PARAM_AEAD_TAG);
    const OSSL_PARAM *iv_len = gm_param_find(params, OSSL_CIPHER_PARAM_IVLEN);
    const OSSL_PARAM *aad = gm_param_find(params, OSSL_CIPHER_PARAM_AEAD_TLS1_AAD);
    const OSSL_PARAM *fixed = gm_param_find(params, OSSL_CIPHER_PARAM_AEAD_TLS1_IV_FIXED);
    const OSSL_PARAM *counted = gm_param_find(params, OSSL_CIPHER_PARAM_AEAD_TLS1_SET_IV_INV);

    return (!tag || set_tag(c, tag)) && (!iv_len || set_iv_len(c, iv_len)) &&
           (!aad || gm_tls_record_expect(&c->record, ctx, aad, TAG_LEN, PROV_R_INVALID_AAD)) &&
           (!fixed || set_fixed_iv(c, fixed)) &&
           (!counted || (gm_param_is_octets(c->ctx.provider, counted) &&
                         start_counted(c, counted->data, counted->data_size, false)));
}

const gm_kind GM_GCM_KIND = {.head_size = sizeof(gcm_context), .set_up = set_up, .init = init};

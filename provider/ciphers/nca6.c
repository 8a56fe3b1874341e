/* 256-NCA6, driven as GCM is. Its tag length goes into the IV, so it is fixed once data has come. */
#include "ciphers/zuc.h"
#include "zuc/zuc_mac.h"

typedef struct {
    gm_zuc_cipher cipher;
    gm_zuc_auth auth;
    uint8_t tag[GM_ZUC_MAX_TAG_LEN];
    enum { NO_TAG, TAG_TO_CHECK, TAG_TO_GIVE } tag_state;
} nca6_context;

/* With no data, only the length is set. */
static bool check_tag_param(const gm_zuc_message *m, const OSSL_PARAM *p, bool length_is_fixed)
{
    if (p->data_type != OSSL_PARAM_OCTET_STRING)
        return gm_param_is_octets(m->ctx.provider, p);
    if (p->data && m->ctx.encrypt)
        return GM_REFUSE(&m->ctx, PROV_R_TAG_NOT_NEEDED, "takes a tag only to decrypt");
    return gm_check_len_in(&m->ctx, PROV_R_INVALID_TAG_LENGTH, "tag",
                           length_is_fixed ? 1U << m->tag_len : gm_zuc_sizes_of[GM_ZUC_NCA6].tag_lens, p->data_size);
}

static void apply_tag_param(nca6_context *c, const OSSL_PARAM *p)
{
    if (p->data) {
        memcpy(c->tag, p->data, p->data_size);
        c->tag_state = TAG_TO_CHECK;
    } else if (p->data_size != c->cipher.message.tag_len) {
        c->tag_state = NO_TAG;
    }
    c->cipher.message.tag_len = p->data_size;
}

static bool init(gm_context *ctx, const uint8_t *key, const uint8_t *iv, size_t iv_len, const OSSL_PARAM params[])
{
    nca6_context *c = (nca6_context *)ctx;
    gm_zuc_message *m = &c->cipher.message;
    const OSSL_PARAM *tag = gm_param_find(params, OSSL_CIPHER_PARAM_AEAD_TAG);

    if (c->tag_state == TAG_TO_GIVE || m->state == GM_IN_MESSAGE)
        c->tag_state = NO_TAG;
    if ((tag && !check_tag_param(m, tag, false)) || !gm_zuc_message_init(ctx, key, iv, iv_len, params))
        return false;
    if (tag)
        apply_tag_param(c, tag);
    return true;
}

static void begin(nca6_context *c)
{
    if (!gm_zuc_message_begin(&c->cipher.message, &c->cipher.zuc))
        return;
    gm_zuc_auth_start_from(&c->auth, c->cipher.message.ctx.provider->backend, &c->cipher.zuc);
    if (c->tag_state == TAG_TO_GIVE)
        c->tag_state = NO_TAG;
}

int gm_nca6_update(void *ctx, uint8_t *out, size_t *out_len, size_t room, const uint8_t *in, size_t in_len)
{
    nca6_context *c = ctx;
    gm_zuc_message *m = ctx;
    gm_bit_string *string = out ? &m->text : &m->aad;

    *out_len = 0;
    if (!gm_zuc_message_check_data(m, string, in_len) || !gm_check_input(ctx, in, in_len))
        return 0;
    if (in_len == 0)
        return 1;
    if (!out && m->text.taken_len)
        return GM_REFUSE(&m->ctx, PROV_R_INVALID_STATE, "takes associated data before the text");
    if (out && (!gm_check_room(ctx, out, room, in_len) || !gm_zuc_message_check_complete(m, &m->aad)))
        return 0;
    begin(c);

    uint64_t nbits = gm_bit_string_take(string, in_len);

    if (!out) {
        gm_zuc_auth_aad(&c->auth, in, nbits);
    } else if (m->ctx.encrypt) {
        gm_zuc_cipher_xor(&c->cipher, out, in, in_len, nbits);
        gm_zuc_auth_text(&c->auth, out, nbits);
    } else {
        gm_zuc_auth_text(&c->auth, in, nbits);
        gm_zuc_cipher_xor(&c->cipher, out, in, in_len, nbits);
    }
    *out_len = in_len;
    return 1;
}

int gm_nca6_final(void *ctx, uint8_t *out, size_t *out_len, size_t room)
{
    nca6_context *c = ctx;
    gm_zuc_message *m = ctx;
    uint8_t computed[GM_ZUC_MAX_TAG_LEN];

    (void)out, (void)room;
    *out_len = 0;
    if (!gm_zuc_message_check_final(m))
        return 0;
    if (!m->ctx.encrypt && c->tag_state != TAG_TO_CHECK)
        return GM_REFUSE(&m->ctx, PROV_R_TAG_NOT_SET, "was given no tag to check");
    begin(c);
    gm_zuc_auth_tag(&c->auth, m->ctx.encrypt ? c->tag : computed, m->tag_len);
    gm_zuc_message_end(m);
    c->tag_state = m->ctx.encrypt ? TAG_TO_GIVE : NO_TAG;

    bool right = m->ctx.encrypt || gm_equal(computed, c->tag, m->tag_len);

    gm_wipe(computed, sizeof computed);
    return right || GM_REFUSE(&m->ctx, PROV_R_BAD_DECRYPT, "found a wrong tag");
}

int gm_nca6_one_shot(void *ctx, uint8_t *out, size_t *out_len, size_t room, const uint8_t *in, size_t in_len)
{
    return in ? gm_nca6_update(ctx, out, out_len, room, in, in_len) : gm_nca6_final(ctx, out, out_len, room);
}

const OSSL_PARAM *gm_nca6_gettable(void *ctx, void *provider)
{
    static const OSSL_PARAM LIST[] = {GM_CIPHER_GETTABLE, GM_SIZE(OSSL_CIPHER_PARAM_AEAD_TAGLEN),
                                      GM_OCTETS(OSSL_CIPHER_PARAM_AEAD_TAG), OSSL_PARAM_END};

    (void)ctx, (void)provider;
    return LIST;
}

int gm_nca6_get_params(void *ctx, OSSL_PARAM params[])
{
    nca6_context *c = ctx;
    gm_zuc_message *m = ctx;
    OSSL_PARAM *tag = gm_param_find(params, OSSL_CIPHER_PARAM_AEAD_TAG);

    if (tag && c->tag_state != TAG_TO_GIVE)
        return GM_REFUSE(&m->ctx, PROV_R_TAG_NOT_SET, "gives a tag after the final of an encryption");
    if (tag && (!gm_check_len_in(ctx, PROV_R_INVALID_TAG_LENGTH, "tag", 1U << m->tag_len, tag->data_size) ||
                !gm_param_write_octets(m->ctx.provider, tag, c->tag, m->tag_len)))
        return 0;
    return gm_zuc_cipher_get_params(ctx, params) &&
           gm_answer_uint(m->ctx.provider, params, OSSL_CIPHER_PARAM_AEAD_TAGLEN, m->tag_len);
}

const OSSL_PARAM *gm_nca6_settable(void *ctx, void *provider)
{
    static const OSSL_PARAM LIST[] = {GM_SIZE(OSSL_CIPHER_PARAM_IVLEN), GM_OCTETS(OSSL_CIPHER_PARAM_AEAD_TAG),
                                      OSSL_PARAM_uint64(GM_PARAM_AAD_BITS, NULL), GM_ZUC_SETTABLE, OSSL_PARAM_END};

    (void)ctx, (void)provider;
    return LIST;
}

int gm_nca6_set_params(void *ctx, const OSSL_PARAM params[])
{
    gm_zuc_message *m = ctx;
    const OSSL_PARAM *tag = gm_param_find(params, OSSL_CIPHER_PARAM_AEAD_TAG);
    bool length_is_fixed = m->state == GM_IN_MESSAGE && !gm_param_find(params, GM_PARAM_COUNT);

    if ((tag && !check_tag_param(m, tag, length_is_fixed)) || !gm_zuc_cipher_set_params(ctx, params))
        return 0;
    if (tag)
        apply_tag_param(ctx, tag);
    return 1;
}

const gm_kind GM_NCA6_KIND = {.head_size = sizeof(nca6_context), .set_up = gm_zuc_message_set_up, .init = init};

/* The ZUC stream ciphers. */
#include "ciphers/zuc.h"

void gm_zuc_cipher_xor(gm_zuc_cipher *c, uint8_t *out, const uint8_t *in, size_t len, uint64_t nbits)
{
    gm_zuc_xor(&c->zuc, c->message.ctx.provider->backend->zuc, out, in, len);
    if (nbits % 8)
        out[len - 1] &= gm_last_byte_mask(nbits);
}

int gm_zuc_cipher_update(void *ctx, uint8_t *out, size_t *out_len, size_t room, const uint8_t *in, size_t in_len)
{
    gm_zuc_cipher *c = ctx;
    gm_zuc_message *m = &c->message;

    if (!gm_zuc_message_check_data(m, &m->text, in_len) || !gm_check_input(ctx, in, in_len) ||
        !gm_check_room(ctx, out, room, in_len))
        return 0;
    if (in_len) {
        gm_zuc_message_begin(m, &c->zuc);
        gm_zuc_cipher_xor(c, out, in, in_len, gm_bit_string_take(&m->text, in_len));
    }
    *out_len = in_len;
    return 1;
}

int gm_zuc_cipher_final(void *ctx, uint8_t *out, size_t *out_len, size_t room)
{
    (void)out, (void)room;
    if (!gm_zuc_message_check_final(ctx))
        return 0;
    gm_zuc_message_end(ctx);
    *out_len = 0;
    return 1;
}

const OSSL_PARAM *gm_zuc_cipher_gettable(void *ctx, void *provider)
{
    static const OSSL_PARAM LIST[] = {GM_CIPHER_GETTABLE, OSSL_PARAM_END};

    (void)ctx, (void)provider;
    return LIST;
}

int gm_zuc_cipher_get_params(void *ctx, OSSL_PARAM params[])
{
    gm_zuc_message *m = ctx;
    bool ok;

    if (gm_cipher_answer_lengths(ctx, params, m->iv_len, &ok))
        return ok;
    return gm_cipher_answer_iv(ctx, params, m->iv, m->iv_len);
}

const OSSL_PARAM *gm_zuc_cipher_settable(void *ctx, void *provider)
{
    static const OSSL_PARAM LIST[] = {GM_SIZE(OSSL_CIPHER_PARAM_IVLEN), GM_ZUC_SETTABLE, OSSL_PARAM_END};

    (void)ctx, (void)provider;
    return LIST;
}

int gm_zuc_cipher_set_params(void *ctx, const OSSL_PARAM params[])
{
    return gm_cipher_check_keylen_param(ctx, params) && gm_zuc_message_set_params(ctx, params);
}

const gm_kind GM_ZUC_KIND = {
    .head_size = sizeof(gm_zuc_cipher), .set_up = gm_zuc_message_set_up, .init = gm_zuc_message_init};

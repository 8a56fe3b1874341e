/* 128-EIA3, ZUC-256-MAC and 256-NIA6. */
#include "macs/zuc_mac.h"

#include "zuc/zuc_mac.h"
#include "zuc_message.h"

typedef struct {
    gm_zuc_message message;
    gm_zuc_mac mac;
} mac_context;

int gm_mac_init(void *ctx, const uint8_t *key, size_t key_len, const OSSL_PARAM params[])
{
    return (!key || gm_check_key_len(ctx, key_len)) && gm_zuc_message_init(ctx, key, NULL, 0, params);
}

static void begin(mac_context *c)
{
    gm_zuc_message *m = &c->message;

    if (gm_zuc_message_begin(m, &c->mac.zuc))
        gm_zuc_mac_start(&c->mac, m->ctx.provider->backend, m->ctx.algorithm->zuc, m->tag_len);
}

int gm_mac_update(void *ctx, const uint8_t *in, size_t in_len)
{
    mac_context *c = ctx;

    if (!gm_zuc_message_check_data(&c->message, &c->message.text, in_len) || !gm_check_input(ctx, in, in_len))
        return 0;
    if (in_len) {
        begin(c);
        gm_zuc_mac_update(&c->mac, in, gm_bit_string_take(&c->message.text, in_len));
    }
    return 1;
}

int gm_mac_final(void *ctx, uint8_t *out, size_t *out_len, size_t room)
{
    mac_context *c = ctx;

    if (!gm_check_room(ctx, out, room, c->message.tag_len) || !gm_zuc_message_check_final(&c->message))
        return 0;
    begin(c);
    gm_zuc_mac_tag(&c->mac, out);
    gm_zuc_message_end(&c->message);
    *out_len = c->message.tag_len;
    return 1;
}

const OSSL_PARAM *gm_mac_gettable(void *ctx, void *provider)
{
    static const OSSL_PARAM LIST[] = {GM_SIZE(OSSL_MAC_PARAM_SIZE), OSSL_PARAM_END};

    (void)ctx, (void)provider;
    return LIST;
}

int gm_mac_get_params(void *ctx, OSSL_PARAM params[])
{
    gm_zuc_message *m = ctx;

    return gm_answer_uint(m->ctx.provider, params, OSSL_MAC_PARAM_SIZE, m->tag_len);
}

const OSSL_PARAM *gm_mac_settable(void *ctx, void *provider)
{
    static const OSSL_PARAM LIST[] = {GM_OCTETS(OSSL_MAC_PARAM_KEY), GM_OCTETS(OSSL_MAC_PARAM_IV),
                                      GM_SIZE(OSSL_MAC_PARAM_SIZE), GM_ZUC_SETTABLE, OSSL_PARAM_END};

    (void)ctx, (void)provider;
    return LIST;
}

int gm_mac_set_params(void *ctx, const OSSL_PARAM params[])
{
    return gm_zuc_message_set_params(ctx, params);
}

const gm_kind GM_MAC_KIND = {.head_size = sizeof(mac_context), .set_up = gm_zuc_message_set_up};

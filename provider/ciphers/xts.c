/* SM4-XTS. Each update is one whole data unit, under the same IV. */
#include "ciphers/cipher.h"
#include "modes/modes.h"
#include "sm4/sm4.h"

#define XTS_STANDARD "xts_standard"

enum { BLOCK_LEN = 16, MAX_UNIT_LEN = BLOCK_LEN << 20 };

typedef struct {
    gm_context ctx;
    gm_sm4 tweak_key;
    uint8_t iv[BLOCK_LEN];
    bool has_key, has_iv, ieee;
} xts_context;

static void set_up(gm_context *ctx)
{
    gm_sm4_init(&((xts_context *)ctx)->tweak_key, ctx->provider->backend);
}

static bool init(gm_context *ctx, const uint8_t *key, const uint8_t *iv, size_t iv_len, const OSSL_PARAM params[])
{
    xts_context *c = (xts_context *)ctx;
    gm_block *data_key = gm_context_tail(ctx);

    if (iv) {
        if (!gm_check_len_in(ctx, PROV_R_INVALID_IV_LENGTH, "IV", 1U << BLOCK_LEN, iv_len))
            return false;
        memcpy(c->iv, iv, sizeof c->iv);
        c->has_iv = true;
    }
    if (key) {
        data_key->kernel->set_key(data_key, key);
        data_key->kernel->set_key(&c->tweak_key.block, key + GM_SM4_KEY_LEN);
        c->has_key = true;
    }
    return gm_xts_cipher_set_params(c, params);
}

int gm_xts_cipher_update(void *ctx, uint8_t *out, size_t *out_len, size_t room, const uint8_t *in, size_t in_len)
{
    xts_context *c = ctx;

    if (!gm_check_room(ctx, out, room, in_len) || !gm_check_input(ctx, in, in_len))
        return 0;
    if (!c->has_key || !c->has_iv)
        return GM_REFUSEF(&c->ctx, PROV_R_CIPHER_OPERATION_FAILED, "has no %s", c->has_key ? "IV" : "key");
    if (in_len < BLOCK_LEN || in_len > MAX_UNIT_LEN)
        return GM_REFUSEF(&c->ctx,
                          in_len < BLOCK_LEN ? PROV_R_CIPHER_OPERATION_FAILED : PROV_R_XTS_DATA_UNIT_IS_TOO_LARGE,
                          "takes a data unit of %d to %d bytes, got %zu", BLOCK_LEN, MAX_UNIT_LEN, in_len);
    gm_xts(gm_context_tail(ctx), &c->tweak_key.block, c->ctx.encrypt, !c->ieee, c->iv, out, in, in_len);
    *out_len = in_len;
    return 1;
}

int gm_xts_cipher_final(void *ctx, uint8_t *out, size_t *out_len, size_t room)
{
    (void)ctx, (void)out, (void)room;
    *out_len = 0;
    return 1;
}

const OSSL_PARAM *gm_xts_cipher_gettable(void *ctx, void *provider)
{
    return gm_block_gettable(ctx, provider);
}

int gm_xts_cipher_get_params(void *ctx, OSSL_PARAM params[])
{
    xts_context *c = ctx;
    const gm_provider *provider = c->ctx.provider;
    bool ok;

    if (gm_cipher_answer_lengths(ctx, params, sizeof c->iv, &ok))
        return ok;
    return gm_cipher_answer_iv(ctx, params, c->iv, sizeof c->iv) &&
           gm_answer_uint(provider, params, OSSL_CIPHER_PARAM_PADDING, 1) &&
           gm_answer_uint(provider, params, OSSL_CIPHER_PARAM_NUM, 0) &&
           gm_answer_octets(provider, params, OSSL_CIPHER_PARAM_TLS_MAC, NULL, 0);
}

const OSSL_PARAM *gm_xts_cipher_settable(void *ctx, void *provider)
{
    static const OSSL_PARAM LIST[] = {OSSL_PARAM_utf8_string(XTS_STANDARD, NULL, 0), OSSL_PARAM_END};

    (void)ctx, (void)provider;
    return LIST;
}

int gm_xts_cipher_set_params(void *ctx, const OSSL_PARAM params[])
{
    xts_context *c = ctx;
    const OSSL_PARAM *p = gm_param_find(params, XTS_STANDARD);
    char name[8] = {0};

    if (!p)
        return 1;
    if (p->data_type != OSSL_PARAM_UTF8_STRING || !p->data)
        return GM_REFUSE(&c->ctx, PROV_R_FAILED_TO_GET_PARAMETER, "takes " XTS_STANDARD " as a string");
    memcpy(name, p->data, strnlen(p->data, gm_min(p->data_size, sizeof name - 1)));
    if (!gm_setting_is(name, "gb") && !gm_setting_is(name, "ieee"))
        return GM_REFUSE(&c->ctx, PROV_R_FAILED_TO_SET_PARAMETER, "takes GB or IEEE as " XTS_STANDARD);
    c->ieee = gm_setting_is(name, "ieee");
    return 1;
}

const gm_kind GM_XTS_KIND = {.head_size = sizeof(xts_context), .set_up = set_up, .init = init};

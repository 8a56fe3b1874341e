/* ECB, CBC, CFB, OFB and CTR, as the default provider behaves. */
#include <openssl/evp.h>

#include "ciphers/cipher.h"
#include "modes/modes.h"

typedef struct {
    gm_context ctx;
    gm_stream stream;
    uint8_t original_iv[GM_MAX_BLOCK_LEN];
    uint8_t held[GM_MAX_BLOCK_LEN]; /* ECB and CBC: an unfinished block, or the last whole one of a padded decryption */
    size_t nheld, iv_len;
    bool has_key, has_iv, padding;
} block_context;

static bool is_padded_mode(const gm_context *ctx)
{
    return ctx->algorithm->mode == EVP_CIPH_ECB_MODE || ctx->algorithm->mode == EVP_CIPH_CBC_MODE;
}

static void set_up(gm_context *ctx)
{
    block_context *c = (block_context *)ctx;

    c->iv_len = ctx->algorithm->iv_len;
    c->padding = true;
}

/* A 32-byte block takes a 16-byte IV too, with zeros after it. */
static bool check_iv_len(const gm_context *ctx, uint64_t len)
{
    return len == 16 || len == ctx->algorithm->block_len ||
           GM_REFUSEF(ctx, PROV_R_INVALID_IV_LENGTH, "takes a %s-byte IV, got %llu",
                      ctx->algorithm->block_len == 32 ? "16 or 32" : "16", (unsigned long long)len);
}

static bool init(gm_context *ctx, const uint8_t *key, const uint8_t *iv, size_t iv_len, const OSSL_PARAM params[])
{
    block_context *c = (block_context *)ctx;
    gm_block *block = gm_context_tail(ctx);
    unsigned mode = ctx->algorithm->mode;

    c->stream.used = c->nheld = 0;
    iv = mode == EVP_CIPH_ECB_MODE ? NULL : iv;
    if (iv) {
        if (!check_iv_len(ctx, iv_len))
            return false;
        memset(c->original_iv, 0, sizeof c->original_iv);
        gm_copy_block(c->original_iv, iv, iv_len);
        c->iv_len = iv_len;
        c->has_iv = true;
    }
    if (iv || (c->has_iv && mode != EVP_CIPH_CTR_MODE)) /* with no new IV, a counter goes on */
        memcpy(c->stream.iv, c->original_iv, sizeof c->original_iv);
    if (key) {
        block->kernel->set_key(block, key);
        c->has_key = true;
    }
    if (!gm_block_set_params(c, params))
        return false;
    return !iv || c->iv_len == iv_len ||
           GM_REFUSE(ctx, PROV_R_INVALID_IV_LENGTH, "was given its IV before ivlen: set ivlen in an earlier call");
}

/* ECB and CBC take whole blocks. */
static void run(block_context *c, uint8_t *out, const uint8_t *in, size_t len)
{
    gm_block *block = gm_context_tail(&c->ctx);
    bool encrypt = c->ctx.encrypt;

    switch (c->ctx.algorithm->mode) {
    case EVP_CIPH_ECB_MODE:
        (encrypt ? block->kernel->encrypt : block->kernel->decrypt)(block, out, in, NULL, len);
        break;
    case EVP_CIPH_CBC_MODE:
        (encrypt ? gm_cbc_encrypt : gm_cbc_decrypt)(block, c->stream.iv, out, in, len);
        break;
    case EVP_CIPH_CFB_MODE:
        gm_cfb(block, &c->stream, encrypt, out, in, len);
        break;
    case EVP_CIPH_OFB_MODE:
        gm_ofb(block, &c->stream, out, in, len);
        break;
    default:
        gm_ctr(block, &c->stream, out, in, len);
    }
}

int gm_block_one_shot(void *ctx, uint8_t *out, size_t *out_len, size_t room, const uint8_t *in, size_t in_len)
{
    block_context *c = ctx;
    size_t len = is_padded_mode(ctx) ? in_len & -(size_t)c->ctx.algorithm->block_len : in_len;

    if (!gm_check_has_key(ctx, c->has_key) || !gm_check_input(ctx, in, in_len) ||
        !gm_check_room(ctx, out, room, in_len))
        return 0;
    if (len < in_len && c->ctx.algorithm->mode == EVP_CIPH_CBC_MODE)
        return GM_REFUSEF(&c->ctx, PROV_R_WRONG_FINAL_BLOCK_LENGTH, "takes whole blocks in one shot, got %zu bytes",
                          in_len);
    if (len)
        run(c, out, in, len);
    *out_len = in_len;
    return 1;
}

/* Writes len bytes, of which the first come from `held`, and holds what is left of the input. The output runs ahead of
 * the input by what was held, so in place the input is first moved to where its output goes. */
static void run_buffered(block_context *c, uint8_t *out, size_t len, const uint8_t *in, size_t in_len)
{
    size_t block_len = c->ctx.algorithm->block_len, nheld = c->nheld, taken = len - nheld;
    size_t first = nheld ? block_len : 0;
    const uint8_t *body = in + (first - nheld);
    uint8_t rest[GM_MAX_BLOCK_LEN];

    memcpy(rest, in + taken, in_len - taken);
    memcpy(c->held + nheld, in, first - nheld);
    if ((uintptr_t)(out + first) - (uintptr_t)body - 1 < len - first)
        body = memmove(out + first, body, len - first);
    if (first)
        run(c, out, c->held, first);
    if (len > first)
        run(c, out + first, body, len - first);
    c->nheld = in_len - taken;
    memcpy(c->held, rest, c->nheld);
    gm_wipe(rest, sizeof rest);
}

int gm_block_update(void *ctx, uint8_t *out, size_t *out_len, size_t room, const uint8_t *in, size_t in_len)
{
    block_context *c = ctx;
    size_t total = c->nheld + in_len, hold_last = !c->ctx.encrypt && c->padding && total;
    size_t len = is_padded_mode(ctx) ? (total - hold_last) & -(size_t)c->ctx.algorithm->block_len : in_len;

    if (!gm_check_has_key(ctx, c->has_key) || !gm_check_input(ctx, in, in_len) || !gm_check_room(ctx, out, room, len))
        return 0;
    if (len == 0) {
        if (in_len)
            memcpy(c->held + c->nheld, in, in_len);
        c->nheld = total;
    } else if (c->nheld || len < in_len) {
        run_buffered(c, out, len, in_len ? in : c->held, in_len);
    } else {
        run(c, out, in, len);
    }
    *out_len = len;
    return 1;
}

/* The length of the block's PKCS #7 padding, or 0 if it is bad. That number is all that becomes public. */
static size_t padding_len(const uint8_t *block, size_t block_len)
{
    uint32_t claimed = block[block_len - 1], wrong = ((uint32_t)block_len - claimed) >> 8;

    for (uint32_t i = 0; i < block_len; i++) {
        uint32_t is_padding = gm_pin32(gm_pin32(i) - claimed) >> 8;
        wrong |= is_padding & (block[block_len - 1 - i] ^ claimed);
    }
    return gm_declassify(claimed & gm_pin32(wrong - 1) >> 24);
}

int gm_block_final(void *ctx, uint8_t *out, size_t *out_len, size_t room)
{
    block_context *c = ctx;
    size_t block_len = c->ctx.algorithm->block_len, len = block_len;

    if (!gm_check_has_key(ctx, c->has_key))
        return 0;
    if (!is_padded_mode(ctx) || (!c->padding && !c->nheld)) {
        *out_len = 0;
        return 1;
    }
    if (c->ctx.encrypt && c->padding)
        memset(c->held + c->nheld, (int)(block_len - c->nheld), block_len - c->nheld);
    else if (c->nheld != block_len)
        return GM_REFUSEF(&c->ctx, PROV_R_WRONG_FINAL_BLOCK_LENGTH, "has %zu bytes of a %zu-byte last block", c->nheld,
                          block_len);

    bool unpad = !c->ctx.encrypt && c->padding;

    if (!unpad && !gm_check_room(ctx, out, room, len))
        return 0;
    run(c, c->held, c->held, block_len);
    if (unpad) {
        len -= padding_len(c->held, block_len);
        if (len == block_len)
            return GM_REFUSE(&c->ctx, PROV_R_BAD_DECRYPT, "found bad padding: the key, the IV or the data is wrong");
        if (!gm_check_room(ctx, out, room, len))
            return 0;
    }
    if (len)
        memcpy(out, c->held, len);
    c->nheld = 0;
    *out_len = len;
    return 1;
}

const OSSL_PARAM *gm_block_gettable(void *ctx, void *provider)
{
    static const OSSL_PARAM LIST[] = {GM_CIPHER_GETTABLE, GM_UINT(OSSL_CIPHER_PARAM_PADDING),
                                      GM_UINT(OSSL_CIPHER_PARAM_NUM),
                                      OSSL_PARAM_octet_ptr(OSSL_CIPHER_PARAM_TLS_MAC, NULL, 0), OSSL_PARAM_END};

    (void)ctx, (void)provider;
    return LIST;
}

int gm_block_get_params(void *ctx, OSSL_PARAM params[])
{
    block_context *c = ctx;
    const gm_provider *provider = c->ctx.provider;
    bool ok;

    if (gm_cipher_answer_lengths(ctx, params, c->iv_len, &ok))
        return ok;
    return gm_answer_uint(provider, params, OSSL_CIPHER_PARAM_PADDING, c->padding) &&
           gm_answer_uint(provider, params, OSSL_CIPHER_PARAM_NUM, c->stream.used) &&
           gm_answer_octets(provider, params, OSSL_CIPHER_PARAM_IV, c->original_iv, c->iv_len) &&
           gm_answer_octets(provider, params, OSSL_CIPHER_PARAM_UPDATED_IV, c->stream.iv,
                            c->iv_len ? c->ctx.algorithm->block_len : 0) &&
           gm_answer_octets(provider, params, OSSL_CIPHER_PARAM_TLS_MAC, NULL, 0);
}

/* Only a 32-byte block has a choice of IV length. */
const OSSL_PARAM *gm_block_settable(void *ctx, void *provider)
{
    static const OSSL_PARAM LIST[] = {GM_SIZE(OSSL_CIPHER_PARAM_IVLEN),
                                      GM_UINT(OSSL_CIPHER_PARAM_PADDING),
                                      GM_UINT(OSSL_CIPHER_PARAM_NUM),
                                      GM_UINT(OSSL_CIPHER_PARAM_USE_BITS),
                                      GM_UINT(OSSL_CIPHER_PARAM_TLS_VERSION),
                                      GM_SIZE(OSSL_CIPHER_PARAM_TLS_MAC_SIZE),
                                      OSSL_PARAM_END};

    (void)provider;
    return ctx && ((gm_context *)ctx)->algorithm->block_len == 32 ? LIST : LIST + 1;
}

static bool check_is_zero(const gm_context *ctx, const OSSL_PARAM params[], const char *key)
{
    uint64_t value = 0;

    return gm_param_read_uint(ctx->provider, gm_param_find(params, key), UINT64_MAX, &value) &&
           (value == 0 || GM_REFUSEF(ctx, PROV_R_NOT_SUPPORTED, "does not support %s", key));
}

int gm_block_set_params(void *ctx, const OSSL_PARAM params[])
{
    block_context *c = ctx;

    if (gm_params_empty(params))
        return 1;

    const gm_provider *provider = c->ctx.provider;
    size_t block_len = c->ctx.algorithm->block_len;
    const OSSL_PARAM *iv_len_param =
        block_len == 32 && c->iv_len ? gm_param_find(params, OSSL_CIPHER_PARAM_IVLEN) : NULL;
    uint64_t padding = c->padding, num = c->stream.used, iv_len = c->iv_len, ignored;

    if (!gm_param_read_uint(provider, gm_param_find(params, OSSL_CIPHER_PARAM_PADDING), UINT32_MAX, &padding) ||
        !gm_param_read_uint(provider, gm_param_find(params, OSSL_CIPHER_PARAM_NUM),
                            is_padded_mode(ctx) ? block_len - 1 : 0, &num) ||
        !gm_param_read_uint(provider, gm_param_find(params, OSSL_CIPHER_PARAM_TLS_MAC_SIZE), SIZE_MAX, &ignored) ||
        !gm_param_read_uint(provider, iv_len_param, SIZE_MAX, &iv_len) ||
        (iv_len_param && !check_iv_len(ctx, iv_len)) || !check_is_zero(ctx, params, OSSL_CIPHER_PARAM_USE_BITS) ||
        !check_is_zero(ctx, params, OSSL_CIPHER_PARAM_TLS_VERSION))
        return 0;
    c->padding = padding != 0;
    c->stream.used = (size_t)num;
    c->iv_len = (size_t)iv_len;
    return 1;
}

const gm_kind GM_BLOCK_KIND = {.head_size = sizeof(block_context), .set_up = set_up, .init = init};

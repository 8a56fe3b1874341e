/*
 * The life of a cipher's or a MAC's context.
 *
 * A context is one allocation with no pointer into itself, so a copy is a copy and freeing is a wipe. It has a head,
 * which starts out zeroed, and a tail for what is large and seldom all used: a block cipher's key, or the pipes.
 */
#ifndef GM_CONTEXT_H
#define GM_CONTEXT_H

#include "block.h"
#include "params.h"
#include "zuc/zuc.h"

/* The first member of every head. */
typedef struct gm_context {
    const gm_provider *provider;
    const struct gm_algorithm *algorithm;
    size_t tail_at;
    size_t tail_used; /* not counting a block cipher's key, which keeps its own count */
    bool encrypt;
} gm_context;

/* What the algorithms that share a state machine have in common. */
typedef struct gm_kind {
    size_t head_size;
    size_t tail_size;                /* for ZUC; a block cipher's is the size of its key */
    void (*set_up)(gm_context *ctx); /* gives the head its defaults */

    /* For ciphers. A key that reaches init() has the right length. */
    bool (*init)(gm_context *ctx, const uint8_t *key, const uint8_t *iv, size_t iv_len, const OSSL_PARAM params[]);
} gm_kind;

typedef struct gm_algorithm {
    const char *name;
    const gm_kind *kind;
    enum { GM_SM4, GM_UBLOCK, GM_ZUC } family;
    gm_zuc_algorithm zuc;
    unsigned mode; /* as EVP numbers them */
    unsigned block_len, key_len;
    unsigned iv_len; /* until the caller sets another */
} gm_algorithm;

void *gm_context_new(const gm_provider *provider, const gm_algorithm *algorithm);
void *gm_context_dup(void *ctx);
void gm_context_free(void *ctx);

GM_INLINE void *gm_context_tail(gm_context *ctx)
{
    return (uint8_t *)ctx + ctx->tail_at;
}

/* GM_FAIL(), with the algorithm's name at the start of the text. */
#define GM_REFUSE(ctx, reason, text) GM_FAIL((ctx)->provider, reason, "%s " text, (ctx)->algorithm->name)
#define GM_REFUSEF(ctx, reason, format, ...) \
    GM_FAIL((ctx)->provider, reason, "%s " format, (ctx)->algorithm->name, __VA_ARGS__)

/* The checks that every kind makes. Each raises its error. */

GM_INLINE bool gm_check_key_len(const gm_context *ctx, uint64_t len)
{
    return len == ctx->algorithm->key_len || GM_REFUSEF(ctx, PROV_R_INVALID_KEY_LENGTH, "takes a %u-byte key, got %llu",
                                                        ctx->algorithm->key_len, (unsigned long long)len);
}

GM_INLINE bool gm_check_has_key(const gm_context *ctx, bool has_key)
{
    return has_key || GM_REFUSE(ctx, PROV_R_NO_KEY_SET, "has no key");
}

GM_INLINE bool gm_check_input(const gm_context *ctx, const uint8_t *in, size_t len)
{
    return in || !len || GM_REFUSE(ctx, PROV_R_INVALID_DATA, "was given no input buffer");
}

GM_INLINE bool gm_check_room(const gm_context *ctx, const uint8_t *out, size_t room, size_t len)
{
    return !len || (out && room >= len) ||
           GM_REFUSEF(ctx, PROV_R_OUTPUT_BUFFER_TOO_SMALL, "has %zu bytes to write, and room for %zu", len,
                      out ? room : 0);
}

/* `lens` has bit n set if n bytes will do; `what` is "IV" or "tag". */
bool gm_check_len_in(const gm_context *ctx, int reason, const char *what, uint32_t lens, uint64_t len);

#endif

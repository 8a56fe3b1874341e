#include "context.h"

#include <stdio.h>

#include "sm4/sm4.h"
#include "ublock/ublock.h"

static size_t tail_size(const gm_algorithm *algorithm)
{
    if (algorithm->family == GM_ZUC)
        return algorithm->kind->tail_size;
    return algorithm->family == GM_SM4 ? sizeof(gm_sm4) : sizeof(gm_ublock);
}

static size_t used_len(gm_context *ctx)
{
    const gm_block *key = gm_context_tail(ctx);

    return ctx->tail_at + (ctx->algorithm->family == GM_ZUC ? ctx->tail_used : key->used_len);
}

void *gm_context_new(const gm_provider *provider, const gm_algorithm *algorithm)
{
    size_t tail_at = (algorithm->kind->head_size + 15) & ~(size_t)15;
    gm_context *ctx = gm_alloc(provider, tail_at + tail_size(algorithm));

    if (!ctx)
        return NULL;
    memset(ctx, 0, tail_at);
    ctx->provider = provider;
    ctx->algorithm = algorithm;
    ctx->tail_at = tail_at;
    if (algorithm->family == GM_SM4)
        gm_sm4_init(gm_context_tail(ctx), provider->backend);
    else if (algorithm->family == GM_UBLOCK)
        gm_ublock_init(gm_context_tail(ctx), provider->backend, algorithm->block_len, algorithm->key_len);
    algorithm->kind->set_up(ctx);
    return ctx;
}

void *gm_context_dup(void *original)
{
    gm_context *ctx = original, *copy = gm_alloc(ctx->provider, ctx->tail_at + tail_size(ctx->algorithm));

    if (copy)
        memcpy(copy, ctx, used_len(ctx));
    return copy;
}

void gm_context_free(void *ctx)
{
    if (ctx)
        gm_free(((gm_context *)ctx)->provider, ctx, used_len(ctx));
}

/* Writes the set as "5", "16, 23 or 25" or "4 to 16". */
static void list_lens(char *text, size_t size, uint32_t lens)
{
    unsigned first = (unsigned)__builtin_ctz(lens), last = 31 - (unsigned)__builtin_clz(lens);
    size_t at = (size_t)snprintf(text, size, "%u", first);
    bool is_range = last > first && (unsigned)__builtin_popcount(lens) == last - first + 1;

    for (unsigned len = is_range ? last : first + 1; len <= last && at < size; len++)
        if (gm_len_in(len, lens))
            at += (size_t)snprintf(text + at, size - at, "%s%u", is_range ? " to " : len == last ? " or " : ", ", len);
}

bool gm_check_len_in(const gm_context *ctx, int reason, const char *what, uint32_t lens, uint64_t len)
{
    char list[64];

    if (len < 32 && gm_len_in((size_t)len, lens))
        return true;
    list_lens(list, sizeof list, lens);
    return GM_REFUSEF(ctx, reason, "takes a %s-byte %s, got %llu", list, what, (unsigned long long)len);
}

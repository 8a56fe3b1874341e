/* The ZUC ciphers on up to 32 messages at once: one key, and a stream for each pipe in the context's tail. */
#include "ciphers/zuc.h"
#include "modes/modes.h"
#include "zuc/zuc_batch.h"

enum { MAX_PIPES = 32 };

typedef struct {
    gm_zuc_cipher cipher;
    size_t npipes; /* 0 when there are no IVs */
    size_t iv_len;
    uint32_t loaded; /* a bit for each pipe that has had data, and so has a generator in the tail */
    uint8_t iv[MAX_PIPES][GM_ZUC_MAX_IV_LEN];
} pipeline_context;

/* One update. Each pipe's first `done` bytes came from keystream that was left over. */
typedef struct {
    gm_zuc_batch batch;
    pipeline_context *c;
    uint8_t **out;
    const uint8_t **in;
    const size_t *len, *done;
} update;

/* An ordinary init ends the pipes' messages, as a pipeline's init ends the ordinary one. */
static bool init_single(gm_context *ctx, const uint8_t *key, const uint8_t *iv, size_t iv_len,
                        const OSSL_PARAM params[])
{
    ((pipeline_context *)ctx)->npipes = 0;
    return gm_zuc_message_init(ctx, key, iv, iv_len, params);
}

static bool check_whole_bytes(const gm_zuc_message *m)
{
    return !m->text.declared || GM_REFUSE(&m->ctx, PROV_R_NOT_SUPPORTED, "takes no " GM_PARAM_BITS " in a pipeline");
}

int gm_pipeline_init(void *ctx, const uint8_t *key, size_t key_len, size_t npipes, const uint8_t **iv, size_t iv_len,
                     const OSSL_PARAM params[])
{
    pipeline_context *c = ctx;
    gm_zuc_message *m = ctx;

    if (c->loaded || iv || npipes != c->npipes)
        c->npipes = 0;
    c->loaded = 0;
    if (npipes == 0 || npipes > MAX_PIPES)
        return GM_REFUSEF(&m->ctx, PROV_R_INVALID_DATA, "takes 1 to %d pipes, got %zu", MAX_PIPES, npipes);
    for (size_t i = 0; iv && i < npipes; i++) {
        if (!iv[i])
            return GM_REFUSEF(&m->ctx, PROV_R_INVALID_IV_LENGTH, "has no IV for pipe %zu", i);
        if ((i == 0 || !gm_zuc_iv_in_range(iv[i], iv_len)) && !gm_zuc_message_check_iv(m, iv[i], iv_len))
            return 0;
    }
    if ((key && !gm_check_key_len(ctx, key_len)) || !gm_zuc_message_init(ctx, key, NULL, 0, params))
        return 0;
    m->state = GM_NO_IV;
    if (!iv)
        return 1;
    for (size_t i = 0; i < npipes; i++) {
        if (iv_len == GM_ZUC_IV5_LEN) /* at a constant length, the copy needs no call */
            memcpy(c->iv[i], iv[i], GM_ZUC_IV5_LEN);
        else
            memcpy(c->iv[i], iv[i], iv_len);
    }
    c->npipes = npipes;
    c->iv_len = iv_len;
    if (m->ctx.tail_used < npipes * sizeof(gm_zuc))
        m->ctx.tail_used = npipes * sizeof(gm_zuc);
    return 1;
}

static bool check_pipes(const pipeline_context *c, size_t npipes)
{
    const gm_zuc_message *m = &c->cipher.message;

    if (!gm_check_has_key(&m->ctx, m->has_key) || !check_whole_bytes(m))
        return false;
    if (c->npipes == 0)
        return GM_REFUSE(&m->ctx, PROV_R_INVALID_IV_LENGTH, "has no IVs: each pipeline needs new ones");
    return npipes == c->npipes || GM_REFUSEF(&m->ctx, PROV_R_INVALID_DATA, "has %zu pipes, got %zu", c->npipes, npipes);
}

static uint64_t job_length(const gm_zuc_batch *batch, size_t job)
{
    const update *u = (const update *)batch;

    return u->len[job] - u->done[job];
}

static void job_load(gm_zuc_batch *batch, size_t job, gm_zuc *zuc)
{
    const update *u = (update *)batch;
    const gm_zuc_message *m = &u->c->cipher.message;

    if (u->c->loaded >> job & 1)
        *zuc = batch->kept[job];
    else
        gm_zuc_load(zuc, m->ctx.algorithm->zuc, m->key, u->c->iv[job], u->c->iv_len, 0);
    u->c->loaded |= UINT32_C(1) << job;
}

static void job_take(gm_zuc_batch *batch, const gm_zuc_piece *piece)
{
    const update *u = (update *)batch;
    size_t at = u->done[piece->job] + (size_t)piece->offset;

    u->c->cipher.message.ctx.provider->backend->modes->xor_bytes(u->out[piece->job] + at, u->in[piece->job] + at,
                                                                 piece->keystream, piece->len);
}

int gm_pipeline_update(void *ctx, size_t npipes, uint8_t **out, size_t *out_len, const size_t *room, const uint8_t **in,
                       const size_t *in_len)
{
    const gm_context *base = ctx;
    const gm_backend *backend = base->provider->backend;
    size_t done[MAX_PIPES];
    update u = {{npipes, job_length, job_load, job_take, gm_context_tail(ctx)}, ctx, out, in, in_len, done};

    if (!check_pipes(ctx, npipes))
        return 0;
    if (!out || !out_len || !in || !in_len)
        return GM_REFUSE(base, PROV_R_INVALID_DATA, "needs an input, an output and their lengths for each pipe");
    for (size_t i = 0; i < npipes; i++)
        if (!gm_check_input(base, in[i], in_len[i]) ||
            !gm_check_room(base, out[i], room ? room[i] : in_len[i], in_len[i]))
            return 0;
    for (size_t i = 0; i < npipes; i++) {
        done[i] = u.c->loaded >> i & 1 ? gm_min(in_len[i], u.batch.kept[i].nspare) : 0;
        if (done[i])
            gm_zuc_xor(&u.batch.kept[i], backend->zuc, out[i], in[i], done[i]);
    }
    gm_zuc_run_batch(&u.batch, backend);
    memmove(out_len, in_len, npipes * sizeof *out_len);
    return 1;
}

int gm_pipeline_final(void *ctx, size_t npipes, uint8_t **out, size_t *out_len, const size_t *room)
{
    pipeline_context *c = ctx;

    (void)out, (void)room;
    if (!check_pipes(c, npipes))
        return 0;
    if (out_len)
        memset(out_len, 0, npipes * sizeof *out_len);
    c->npipes = 0;
    return 1;
}

const gm_kind GM_PIPELINE_KIND = {.head_size = sizeof(pipeline_context),
                                  .tail_size = MAX_PIPES * sizeof(gm_zuc),
                                  .set_up = gm_zuc_message_set_up,
                                  .init = init_single};

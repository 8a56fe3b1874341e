/* The EVP pipeline calls of OpenSSL 3.5 and later, against single streams. They are found at run time, so that a test
 * built on 3.0's headers can run on a newer libcrypto. */
#include <dlfcn.h>

#include <openssl/proverr.h>

#include "support/data.h"
#include "support/guard.h"
#include "support/stream.h"
#include "support/walk.h"

enum { MAX_PIPES = 32, MAX_LEN = 10000 };

static int (*can_pipeline)(const EVP_CIPHER *cipher, int encrypt);
static int (*pipeline_init[2])(EVP_CIPHER_CTX *ctx, const EVP_CIPHER *cipher, const uint8_t *key, size_t key_len,
                               size_t npipes, const uint8_t **ivs, size_t iv_len);
static int (*pipeline_update)(EVP_CIPHER_CTX *ctx, uint8_t **out, size_t *written, const size_t *room,
                              const uint8_t **in, const size_t *lens);
static int (*pipeline_final)(EVP_CIPHER_CTX *ctx, uint8_t **out, size_t *written, const size_t *room);

static bool find(void *function, const char *name)
{
    void *symbol = dlsym(RTLD_DEFAULT, name);

    memcpy(function, &symbol, sizeof symbol);
    return symbol;
}

typedef struct pipeline {
    EVP_CIPHER_CTX *ctx;
    size_t npipes;
    message messages[MAX_PIPES]; /* under one key, with IVs of one length */
    message runs[MAX_PIPES];
    size_t done[MAX_PIPES];
} pipeline;

static void pipeline_fill(pipeline *p, const algorithm *a, size_t npipes, size_t min_len, const uint8_t *key)
{
    p->npipes = npipes;
    for (size_t i = 0; i < npipes; i++) {
        message *m = &p->messages[i];

        *m = message_new(a, min_len + random_below(random_below(20) ? 1U << random_below(11) : MAX_LEN - min_len), 0);
        memcpy(m->key, key, a->key_len);
        message_new_iv(m, p->messages[0].iv_len);
        answer_by_evp(m);
    }
}

static void pipeline_empty(const pipeline *p)
{
    for (size_t i = 0; i < p->npipes; i++)
        message_free(&p->messages[i]);
}

/* Without `keyed`, the init has neither cipher nor key. */
static int pipeline_start(pipeline *p, bool keyed, bool decrypt, bool in_place)
{
    static guarded regions[MAX_PIPES][3];
    const uint8_t *ivs[MAX_PIPES];
    const message *first = &p->messages[0];
    const algorithm *a = first->algorithm;

    for (size_t i = 0; i < p->npipes; i++) {
        message *m = &p->runs[i];
        guard_side side = random_below(4) ? GUARD_AFTER : GUARD_BEFORE;

        for (size_t j = 0; j < 3 && !regions[i][j].start; j++)
            regions[i][j] = guarded_new(MAX_LEN);
        *m = p->messages[i];
        m->decrypt = decrypt;
        m->in = guarded_place(regions[i][0], side, NULL, m->len);
        m->out = in_place ? m->in : guarded_place(regions[i][1], side, NULL, m->len);
        ivs[i] = guarded_place(regions[i][2], side, m->iv, m->iv_len);
        message_prepare(m);
        p->done[i] = 0;
    }
    /* OpenSSL forgets the number of pipes when an init names the cipher on a context that already has one. */
    if (keyed)
        check_ok(EVP_CIPHER_CTX_reset(p->ctx));
    return pipeline_init[decrypt](p->ctx, keyed ? a->cipher : NULL, keyed ? first->key : NULL, keyed ? a->key_len : 0,
                                  p->npipes, ivs, first->iv_len);
}

typedef enum { SOME, THE_REST, THE_REST_WITHOUT_ROOM } portion;

static int pipeline_feed(pipeline *p, portion how_much)
{
    uint8_t *out[MAX_PIPES];
    const uint8_t *in[MAX_PIPES];
    size_t lens[MAX_PIPES] = {0}, room[MAX_PIPES], written[MAX_PIPES];

    memset(written, 0xff, sizeof written);
    for (size_t i = 0; i < p->npipes; i++) {
        size_t rest = p->runs[i].len - p->done[i];

        lens[i] = how_much == SOME ? random_below(rest + 1) >> random_below(6) : rest;
        room[i] = lens[i] - (how_much == THE_REST_WITHOUT_ROOM && i == p->npipes - 1);
        in[i] = p->runs[i].in + p->done[i];
        out[i] = p->runs[i].out + p->done[i];
    }
    if (!pipeline_update(p->ctx, out, written, room, in, lens))
        return 0;
    for (size_t i = 0; i < p->npipes; i++) {
        check(written[i] == lens[i]);
        p->done[i] += lens[i];
    }
    return 1;
}

static void pipeline_check(pipeline *p)
{
    uint8_t *out[MAX_PIPES] = {0};
    size_t room[MAX_PIPES] = {0}, written[MAX_PIPES];

    memset(written, 0xff, sizeof written);
    check_ok(pipeline_feed(p, THE_REST) && pipeline_final(p->ctx, out, written, room));
    for (size_t i = 0; i < p->npipes; i++) {
        message_describe(&p->runs[i], "pipe", i);
        check(written[i] == 0);
        message_check(&p->runs[i]);
    }
}

static bool is_pipelined(const algorithm *a)
{
    return algorithm_is(a, "ZUC-128") || algorithm_is(a, "128-EEA3") || algorithm_is(a, "ZUC-256") ||
           algorithm_is(a, "256-NEA6");
}

static void ask_host(const algorithm *a)
{
    for (int encrypt = 0; encrypt <= 1 && a->cipher; encrypt++)
        check(can_pipeline(a->cipher, encrypt) == is_pipelined(a));
}

static void four_ciphers_offer_it(void **state)
{
    for_each_algorithm(*state, NULL, ask_host);
}

static void run_pipes(const algorithm *a)
{
    pipeline p = {.ctx = EVP_CIPHER_CTX_new()};
    uint8_t key[MESSAGE_MAX_KEY_LEN];

    for (size_t npipes = 1; npipes <= MAX_PIPES; npipes++) {
        if (!sweep_takes(npipes, 16))
            continue;
        random_bytes(key, sizeof key);
        for (size_t nupdates = 1; nupdates <= 8; nupdates *= 2) {
            describe_case("%s, %zu pipes, %zu updates", a->name, npipes, nupdates);
            pipeline_fill(&p, a, npipes, 0, key);
            check_ok(pipeline_start(&p, nupdates == 1, random_below(2), random_below(2)));
            for (size_t i = 1; i < nupdates; i++)
                check_ok(pipeline_feed(&p, SOME));
            pipeline_check(&p);
            pipeline_empty(&p);
        }
    }
    EVP_CIPHER_CTX_free(p.ctx);
}

static void any_number_of_pipes_and_updates(void **state)
{
    for_each_algorithm(*state, is_pipelined, run_pipes);
}

static void copy_pipes(const algorithm *a)
{
    pipeline p = {.ctx = EVP_CIPHER_CTX_new()};
    EVP_CIPHER_CTX *copy = EVP_CIPHER_CTX_new();
    uint8_t key[MESSAGE_MAX_KEY_LEN];

    random_bytes(key, sizeof key);
    pipeline_fill(&p, a, 19, 50, key);
    check_ok(pipeline_start(&p, true, false, false) && pipeline_feed(&p, SOME) && EVP_CIPHER_CTX_copy(copy, p.ctx));
    EVP_CIPHER_CTX_free(p.ctx);
    p.ctx = copy;
    pipeline_check(&p);
    pipeline_empty(&p);
    EVP_CIPHER_CTX_free(p.ctx);
}

static void a_copy_outlives_the_original(void **state)
{
    for_each_algorithm(*state, is_pipelined, copy_pipes);
}

static void misuse_pipes(const algorithm *a)
{
    static const uint8_t key[MESSAGE_MAX_KEY_LEN] = {1}, wide_iv[25] = {[24] = 64};
    const uint8_t *ivs[] = {key, wide_iv};
    size_t iv_len = (size_t)EVP_CIPHER_get_iv_length(a->cipher);
    pipeline p = {.ctx = EVP_CIPHER_CTX_new()};

    check_ok(pipeline_init[0](p.ctx, a->cipher, NULL, 0, 2, NULL, 0));
    check_refused(pipeline_init[0](p.ctx, NULL, key, a->key_len + 1, 2, ivs, iv_len), PROV_R_INVALID_KEY_LENGTH,
                  a->name);
    check_refused(pipeline_init[0](p.ctx, NULL, key, a->key_len, 2, ivs, 24), PROV_R_INVALID_IV_LENGTH, "24");
    check_refused(pipeline_init[0](p.ctx, NULL, key, a->key_len, 0, ivs, iv_len), PROV_R_INVALID_DATA, "pipes");
    if (len_in(25, a->iv_lens))
        check_refused(pipeline_init[0](p.ctx, NULL, key, a->key_len, 2, ivs, 25), PROV_R_INVALID_DATA, "64");

    pipeline_fill(&p, a, 2, 1, key);
    check_ok(pipeline_start(&p, false, false, false));
    check_refused(pipeline_feed(&p, THE_REST), PROV_R_NO_KEY_SET, "key");
    check_ok(pipeline_start(&p, true, false, false));
    check_refused(pipeline_feed(&p, THE_REST_WITHOUT_ROOM), PROV_R_OUTPUT_BUFFER_TOO_SMALL, a->name);
    for (size_t i = 0; i < p.npipes; i++)
        check(all_bytes_are(p.runs[i].out, p.runs[i].len, UNWRITTEN));
    pipeline_check(&p);

    /* As for one stream, final and an init after data both spend the IVs. */
    p.done[0] = 0;
    check_refused(pipeline_feed(&p, THE_REST), PROV_R_INVALID_IV_LENGTH, "IV");
    check_ok(pipeline_start(&p, false, false, false) && pipeline_feed(&p, THE_REST));
    check_ok(pipeline_init[0](p.ctx, NULL, key, a->key_len, 2, NULL, 0));
    p.done[0] = 0;
    check_refused(pipeline_feed(&p, THE_REST), PROV_R_INVALID_IV_LENGTH, "IV");

    check_refused(pipeline_start(&p, false, false, false) &&
                      EVP_CIPHER_CTX_set_params(p.ctx, PARAMS(NUMBER("bits", 8))) && pipeline_feed(&p, THE_REST),
                  PROV_R_NOT_SUPPORTED, "bits");
    pipeline_empty(&p);
    EVP_CIPHER_CTX_free(p.ctx);
}

static void refusals(void **state)
{
    for_each_algorithm(*state, is_pipelined, misuse_pipes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_ciphers_offer_it),
        cmocka_unit_test(any_number_of_pipes_and_updates),
        cmocka_unit_test(a_copy_outlives_the_original),
        cmocka_unit_test(refusals),
    };

    if (!find(&can_pipeline, "EVP_CIPHER_can_pipeline") || !find(&pipeline_init[0], "EVP_CipherPipelineEncryptInit") ||
        !find(&pipeline_init[1], "EVP_CipherPipelineDecryptInit") ||
        !find(&pipeline_update, "EVP_CipherPipelineUpdate") || !find(&pipeline_final, "EVP_CipherPipelineFinal")) {
        print_message("skipped: %s has no pipeline calls\n", OpenSSL_version(OPENSSL_VERSION));
        return OpenSSL_version_num() < 0x30500000 ? EXIT_SKIPPED : 1;
    }
    return run_on_every_backend(tests, GM_COUNT(tests));
}

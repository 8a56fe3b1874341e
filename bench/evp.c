/* The contenders behind EVP. Each has a library context of its own, which reads no configuration. */
#include <dlfcn.h>
#include <stdlib.h>

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

#include "backend.h"
#include "contender.h"
#include "report.h"

enum { MAX_HOSTS = 8, MAX_PIPES = 32 };

typedef struct {
    OSSL_LIB_CTX *libctx;
    OSSL_PROVIDER *provider;
} host;

typedef struct {
    EVP_CIPHER_CTX *cipher;
    EVP_MAC_CTX *mac;
    OSSL_PARAM per_packet[2]; /* a MAC's IV, or an AEAD's tag */
    uint8_t *outs[BENCH_MAX_PACKETS];
    const uint8_t *ins[BENCH_MAX_PACKETS];
    size_t lens[BENCH_MAX_PACKETS];
} session;

static host hosts[MAX_HOSTS];
static size_t nhosts;

/* OpenSSL 3.5 added these. They are looked up so that one binary runs on any 3.x. */
static int (*pipeline_init)(EVP_CIPHER_CTX *, const EVP_CIPHER *, const uint8_t *, size_t, size_t,
                            const uint8_t *const *, size_t);
static int (*pipeline_update)(EVP_CIPHER_CTX *, uint8_t **, size_t *, const size_t *, const uint8_t **, const size_t *);
static int (*pipeline_final)(EVP_CIPHER_CTX *, uint8_t **, size_t *, const size_t *);

static void close_session(void *state)
{
    session *s = state;

    EVP_CIPHER_CTX_free(s->cipher);
    EVP_MAC_CTX_free(s->mac);
    free(s);
}

static bool open_mac(session *s, OSSL_LIB_CTX *libctx, const bench_job *job)
{
    EVP_MAC *mac = EVP_MAC_fetch(libctx, job->algorithm->evp_name, NULL);
    size_t size = job->algorithm->tag_len;
    OSSL_PARAM params[] = {OSSL_PARAM_size_t(OSSL_MAC_PARAM_SIZE, &size), OSSL_PARAM_END};

    s->mac = mac ? EVP_MAC_CTX_new(mac) : NULL;
    EVP_MAC_free(mac);
    s->per_packet[0] = OSSL_PARAM_construct_octet_string(OSSL_MAC_PARAM_IV, NULL, job->algorithm->iv_len);
    return s->mac && EVP_MAC_init(s->mac, bench_keys(job, 0)[0], job->algorithm->key_len, params);
}

static bool configure_cipher(EVP_CIPHER_CTX *ctx, const bench_algorithm *algorithm)
{
    size_t iv_len = algorithm->iv_len;
    OSSL_PARAM params[4] = {0}, *p = params;

    if (iv_len != (size_t)EVP_CIPHER_CTX_get_iv_length(ctx))
        *p++ = OSSL_PARAM_construct_size_t(OSSL_CIPHER_PARAM_IVLEN, &iv_len);
    if (algorithm->mode == CCM)
        *p++ = OSSL_PARAM_construct_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG, NULL, algorithm->tag_len);
    if (algorithm->mode == XTS_IEEE)
        *p = OSSL_PARAM_construct_utf8_string("xts_standard", "IEEE", 0);
    return EVP_CIPHER_CTX_set_params(ctx, params) && (algorithm->mode > CBC || EVP_CIPHER_CTX_set_padding(ctx, 0));
}

static bool open_cipher(session *s, OSSL_LIB_CTX *libctx, const bench_job *job)
{
    const bench_algorithm *algorithm = job->algorithm;
    EVP_CIPHER *cipher = EVP_CIPHER_fetch(libctx, algorithm->evp_name, NULL);
    bool ok;

    s->cipher = EVP_CIPHER_CTX_new();
    s->per_packet[0] = OSSL_PARAM_construct_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG, NULL, algorithm->tag_len);
    ok = cipher && s->cipher && EVP_CipherInit_ex2(s->cipher, cipher, NULL, NULL, !algorithm->decrypt, NULL) &&
         configure_cipher(s->cipher, algorithm) &&
         EVP_CipherInit_ex2(s->cipher, NULL, bench_keys(job, 0)[0],
                            job->framing == STREAM && algorithm->iv_len ? bench_ivs(job, 0)[0] : NULL, -1, NULL);
    EVP_CIPHER_free(cipher);
    return ok;
}

/* The default provider lacks most of the names. gmaccel must have them all. */
static void *open_session(const bench_contender *self, const bench_job *job)
{
    OSSL_LIB_CTX *libctx = ((host *)self->detail)->libctx;
    session *s = bench_allocate(sizeof *s);

    if (job->algorithm->mode == ZUC_MAC ? open_mac(s, libctx, job) : open_cipher(s, libctx, job))
        return s;
    if (self->ours)
        bench_die("%s cannot set up %s", self->name, job->algorithm->name);
    ERR_clear_error();
    close_session(s);
    return NULL;
}

static bool mac_packet(session *s, const bench_job *job, size_t i, const uint8_t *key, const uint8_t *iv)
{
    size_t tag_len;

    s->per_packet[0].data = (void *)iv;
    return EVP_MAC_init(s->mac, key, key ? job->algorithm->key_len : 0, s->per_packet) &&
           EVP_MAC_update(s->mac, bench_in + job->at[i], job->lens[i]) &&
           EVP_MAC_final(s->mac, bench_out + job->at[i], &tag_len, job->algorithm->tag_len);
}

static bool cipher_packet(session *s, const bench_job *job, size_t i, const uint8_t *key, const uint8_t *iv)
{
    const bench_algorithm *algorithm = job->algorithm;
    uint8_t *out = bench_out + job->at[i];
    int len = (int)job->lens[i], n;

    if (!EVP_CipherInit_ex2(s->cipher, NULL, key, algorithm->iv_len ? iv : NULL, -1, NULL))
        return false;
    if (len == 0)
        return true;
    s->per_packet[0].data = out + len;
    return (algorithm->mode != CCM || EVP_CipherUpdate(s->cipher, NULL, &n, NULL, len)) &&
           (!algorithm->tag_len || EVP_CipherUpdate(s->cipher, NULL, &n, bench_in, BENCH_AAD_LEN)) &&
           EVP_CipherUpdate(s->cipher, out, &n, bench_in + job->at[i], len) &&
           EVP_CipherFinal_ex(s->cipher, out + n, &n) &&
           (!algorithm->tag_len || EVP_CIPHER_CTX_get_params(s->cipher, s->per_packet));
}

static bool run_session(void *state, const bench_job *job, size_t call)
{
    session *s = state;
    const uint8_t *const *keys, *const *ivs;
    int n;

    if (job->framing == STREAM)
        return EVP_CipherUpdate(s->cipher, bench_out, &n, bench_in, (int)job->len);
    keys = job->framing == KEYED ? bench_keys(job, call) : NULL;
    ivs = bench_ivs(job, call);
    for (size_t i = 0; i < job->npackets; i++)
        if (!(s->mac ? mac_packet : cipher_packet)(s, job, i, keys ? keys[i] : NULL, ivs[i]))
            return false;
    return true;
}

static void *open_pipeline(const bench_contender *self, const bench_job *job)
{
    const bench_algorithm *algorithm = job->algorithm;
    EVP_CIPHER *cipher;
    session *s;

    if (algorithm->mode != ZUC_CIPHER || job->framing != PACKET)
        return NULL;
    s = bench_allocate(sizeof *s);
    s->cipher = EVP_CIPHER_CTX_new();
    cipher = EVP_CIPHER_fetch(((host *)self->detail)->libctx, algorithm->evp_name, NULL);
    if (!cipher || !s->cipher ||
        !pipeline_init(s->cipher, cipher, bench_keys(job, 0)[0], algorithm->key_len, 1, bench_ivs(job, 0),
                       algorithm->iv_len))
        bench_die("cannot set up a pipeline of %s", algorithm->name);
    EVP_CIPHER_free(cipher);
    for (size_t i = 0; i < job->npackets; i++) {
        s->outs[i] = bench_out + job->at[i];
        s->ins[i] = bench_in + job->at[i];
        s->lens[i] = job->lens[i];
    }
    return s;
}

static bool run_pipeline(void *state, const bench_job *job, size_t call)
{
    const uint8_t *const *ivs = bench_ivs(job, call);
    session *s = state;
    size_t written[MAX_PIPES];

    for (size_t i = 0; i < job->npackets; i += MAX_PIPES)
        if (!pipeline_init(s->cipher, NULL, NULL, 0, gm_min(job->npackets - i, MAX_PIPES), ivs + i,
                           job->algorithm->iv_len) ||
            !pipeline_update(s->cipher, s->outs + i, written, s->lens + i, s->ins + i, s->lens + i) ||
            !pipeline_final(s->cipher, s->outs + i, written, s->lens + i))
            return false;
    return true;
}

static host *load(const char *dir, const char *name)
{
    host *h = &hosts[nhosts++];

    h->libctx = OSSL_LIB_CTX_new();
    if (h->libctx && OSSL_PROVIDER_set_default_search_path(h->libctx, dir))
        h->provider = OSSL_PROVIDER_load(h->libctx, name);
    if (!h->provider)
        bench_die("cannot load the provider %s from %s", name, dir);
    return h;
}

static const bench_contender *enter_backend(const char *module_dir, const char *backend)
{
    const char *info = "";
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, &info, 0), OSSL_PARAM_END};
    host *h;

    setenv("GMACCEL_BACKEND", backend, 1);
    h = load(module_dir, "gmaccel");
    if (!OSSL_PROVIDER_get_params(h->provider, params) || !strstr(info, backend))
        bench_die("asked for the back end %s, and got \"%s\"", backend, info);
    bench_print("- %s: gmaccel through EVP, %s\n", backend, info);
    return bench_enter((bench_contender){backend, open_session, run_session, close_session, h, true});
}

void bench_enter_evp(const char *module_dir, const char *backend)
{
    for (size_t i = 0; i < gm_nbackends; i++)
        if (gm_backend_usable(&gm_backends[i]))
            bench_reference = enter_backend(module_dir, gm_backends[i].name);
    bench_subject = bench_contender_named(backend);

    *(void **)&pipeline_init = dlsym(RTLD_DEFAULT, "EVP_CipherPipelineEncryptInit");
    *(void **)&pipeline_update = dlsym(RTLD_DEFAULT, "EVP_CipherPipelineUpdate");
    *(void **)&pipeline_final = dlsym(RTLD_DEFAULT, "EVP_CipherPipelineFinal");
    if (pipeline_init && pipeline_update && pipeline_final) {
        bench_enter(
            (bench_contender){"pipeline", open_pipeline, run_pipeline, close_session, bench_subject->detail, true});
        bench_print("- pipeline: gmaccel through EVP's pipeline calls, %s\n", backend);
    } else {
        bench_print("- pipeline: skipped, since it needs OpenSSL 3.5\n");
    }

    bench_enter(
        (bench_contender){"default", open_session, run_session, close_session, load(module_dir, "default"), false});
    bench_print("- default: the default provider of %s\n", OpenSSL_version(OPENSSL_VERSION));
}

void bench_leave_evp(void)
{
    for (size_t i = 0; i < nhosts; i++) {
        OSSL_PROVIDER_unload(hosts[i].provider);
        OSSL_LIB_CTX_free(hosts[i].libctx);
    }
}

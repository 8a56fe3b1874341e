/* A stand-in for OpenSSL's core, which calls the provider's dispatch tables with no libcrypto in between. The
 * sanitizers then see all the code that runs, and the tests see every allocation. It is for one thread. */
#ifndef TRUST_CORE_H
#define TRUST_CORE_H

#include <openssl/core_dispatch.h>
#include <openssl/params.h>
#include <stdbool.h>
#include <stdint.h>

/* The pipeline functions of OpenSSL 3.5, which older headers lack. */
enum { MAX_PIPES = 32 };
typedef int pipeline_init_fn(void *ctx, const uint8_t *key, size_t key_len, size_t npipes, const uint8_t **iv,
                             size_t iv_len, const OSSL_PARAM params[]);
typedef int pipeline_update_fn(void *ctx, size_t npipes, uint8_t **out, size_t *out_len, const size_t *out_size,
                               const uint8_t **in, const size_t *in_len);
typedef int pipeline_final_fn(void *ctx, size_t npipes, uint8_t **out, size_t *out_len, const size_t *out_size);

/* A row of the provider's table of ciphers or of MACs. Functions that it lacks are NULL. */
typedef struct core_algorithm {
    const OSSL_ALGORITHM *row;
    char name[32];
    bool is_mac;
    void *provider_ctx;

    size_t key_len, iv_len, block_len; /* a MAC has no reported IV or block length */
    unsigned mode;
    int aead;

    OSSL_FUNC_cipher_newctx_fn *newctx;
    OSSL_FUNC_cipher_dupctx_fn *dupctx;
    OSSL_FUNC_cipher_freectx_fn *freectx;
    OSSL_FUNC_cipher_get_params_fn *get_params;
    OSSL_FUNC_cipher_get_ctx_params_fn *get;
    OSSL_FUNC_cipher_set_ctx_params_fn *set;
    OSSL_FUNC_cipher_gettable_params_fn *gettable_params;
    OSSL_FUNC_cipher_gettable_ctx_params_fn *gettable;
    OSSL_FUNC_cipher_settable_ctx_params_fn *settable;

    OSSL_FUNC_cipher_encrypt_init_fn *init[2]; /* indexed by whether it encrypts */
    OSSL_FUNC_cipher_update_fn *update;
    OSSL_FUNC_cipher_final_fn *final;
    OSSL_FUNC_cipher_cipher_fn *one_shot;
    pipeline_init_fn *pipeline_init[2];
    pipeline_update_fn *pipeline_update;
    pipeline_final_fn *pipeline_final;

    OSSL_FUNC_mac_init_fn *mac_init;
    OSSL_FUNC_mac_update_fn *mac_update;
    OSSL_FUNC_mac_final_fn *mac_final;
} core_algorithm;

enum { MAX_ALGORITHMS = 64, MAX_KEY_LEN = 64 };

typedef struct provider {
    void *ctx;
    const OSSL_DISPATCH *functions;
    const char *buildinfo;
    size_t nalgorithms;
    core_algorithm algorithms[MAX_ALGORITHMS];
} provider;

/* What the provider has asked of the core, and how the core is to answer. */
typedef struct core_state {
    size_t nallocations, nlive;
    size_t failing_allocation; /* the value of nallocations at which one fails, or 0 */
    void (*before_free)(const uint8_t *memory, size_t len);
    size_t nerrors;
    uint32_t reason; /* of the last error */
    char text[256];
} core_state;

extern core_state core;

/* Caps the back end through GMACCEL_BACKEND, which stays set. core_start() only calls the entry point; core_load()
 * goes on to fill in buildinfo and the algorithms. */
bool core_start(provider *loaded, OSSL_provider_init_fn *entry, const char *backend);
bool core_load(provider *loaded, OSSL_provider_init_fn *entry, const char *backend);
void core_unload(provider *loaded);

/* One parameter at a time. */
bool set_number(const core_algorithm *a, void *ctx, const char *name, size_t value);
bool set_bytes(const core_algorithm *a, void *ctx, const char *name, const void *bytes, size_t len);
bool get_bytes(const core_algorithm *a, void *ctx, const char *name, void *bytes, size_t len);
size_t get_number(const core_algorithm *a, void *ctx, const char *name);

#endif

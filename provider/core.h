/* One loaded instance of the provider, and what it asks of OpenSSL's core: memory and error reports. */
#ifndef GM_CORE_H
#define GM_CORE_H

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/proverr.h>

#include "backend.h"

typedef struct gm_provider {
    const OSSL_CORE_HANDLE *handle;
    OSSL_FUNC_core_get_params_fn *get_settings;
    OSSL_FUNC_CRYPTO_malloc_fn *malloc;
    OSSL_FUNC_CRYPTO_free_fn *free;
    OSSL_FUNC_core_new_error_fn *new_error;
    OSSL_FUNC_core_set_error_debug_fn *set_error_debug;
    OSSL_FUNC_core_vset_error_fn *vset_error;

    const gm_backend *backend;
    bool offers_sm4;
    char buildinfo[96];
} gm_provider;

/* Finds the upcalls. False if the core lacks one. */
bool gm_core_connect(gm_provider *provider, const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *upcalls);

/* Reports a failure. The memory is not zeroed. */
void *gm_alloc(const gm_provider *provider, size_t size);

/* Wipes the first used_len bytes. `p` may be the provider itself. */
void gm_free(const gm_provider *provider, void *p, size_t used_len);

__attribute__((cold, format(printf, 6, 7))) void gm_raise(const gm_provider *provider, const char *file, int line,
                                                          const char *function, int reason, const char *format, ...);

/* Raises an error with a PROV_R_ reason and a text that names the cause, and gives false. */
#define GM_FAIL(provider, ...) (gm_raise(provider, __FILE__, __LINE__, __func__, __VA_ARGS__), false)

#endif

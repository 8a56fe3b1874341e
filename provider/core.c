#include "core.h"

#include <openssl/err.h>
#include <stdarg.h>

bool gm_core_connect(gm_provider *provider, const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *upcalls)
{
    provider->handle = handle;
    for (const OSSL_DISPATCH *call = upcalls; call->function_id; call++) {
        switch (call->function_id) {
        case OSSL_FUNC_CORE_GET_PARAMS:
            provider->get_settings = OSSL_FUNC_core_get_params(call);
            break;
        case OSSL_FUNC_CRYPTO_MALLOC:
            provider->malloc = OSSL_FUNC_CRYPTO_malloc(call);
            break;
        case OSSL_FUNC_CRYPTO_FREE:
            provider->free = OSSL_FUNC_CRYPTO_free(call);
            break;
        case OSSL_FUNC_CORE_NEW_ERROR:
            provider->new_error = OSSL_FUNC_core_new_error(call);
            break;
        case OSSL_FUNC_CORE_SET_ERROR_DEBUG:
            provider->set_error_debug = OSSL_FUNC_core_set_error_debug(call);
            break;
        case OSSL_FUNC_CORE_VSET_ERROR:
            provider->vset_error = OSSL_FUNC_core_vset_error(call);
            break;
        default:
            break;
        }
    }
    return provider->get_settings && provider->malloc && provider->free && provider->new_error &&
           provider->set_error_debug && provider->vset_error;
}

void *gm_alloc(const gm_provider *provider, size_t size)
{
    void *p = provider->malloc(size, __FILE__, __LINE__);

    if (!p)
        (void)GM_FAIL(provider, ERR_R_MALLOC_FAILURE, "out of memory for %zu bytes", size);
    return p;
}

void gm_free(const gm_provider *provider, void *p, size_t used_len)
{
    OSSL_FUNC_CRYPTO_free_fn *release = provider->free;

    gm_wipe(p, used_len);
    release(p, __FILE__, __LINE__);
}

/* Under ERR_LIB_PROV, so that programs see the very codes that the default provider raises. */
void gm_raise(const gm_provider *provider, const char *file, int line, const char *function, int reason,
              const char *format, ...)
{
    va_list args;

    provider->new_error(provider->handle);
    provider->set_error_debug(provider->handle, file, line, function);
    va_start(args, format);
    provider->vset_error(provider->handle, (uint32_t)ERR_PACK(ERR_LIB_PROV, 0, reason), format, args);
    va_end(args);
}

#include "host.h"

#include <stdio.h>
#include <stdlib.h>

#include <openssl/core_names.h>
#include <openssl/provider.h>

#include "block.h"
#include "check.h"
#include "zuc/zuc.h"

const char *module_dir(void)
{
    const char *setting = getenv("GMACCEL_TEST_MODULE_DIR");

    return setting ? setting : BUILT_MODULE_DIR;
}

const gm_backend *best_backend(void)
{
    const gm_backend *backend = gm_backends;

    while (!gm_backend_usable(backend))
        backend++;
    return backend;
}

const gm_backend *portable_backend(void)
{
    return &gm_backends[gm_nbackends - 1];
}

void check_buildinfo(const OSSL_PROVIDER *provider, const gm_backend *backend)
{
    char expected[128], *got = NULL;
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, &got, 0), OSSL_PARAM_END};

    (void)snprintf(expected, sizeof expected, "sm4=%s zuc=%s ublock=%s%s", backend->sm4->backend, backend->zuc->backend,
                   backend->ublock->backend, backend == portable_backend() ? " (not constant-time: sm4 zuc)" : "");
    check_ok(OSSL_PROVIDER_get_params(provider, params));
    assert_string_equal(got, expected);
}

static void keep_cipher(EVP_CIPHER *cipher, void *arg)
{
    test_host *host = arg;

    if (EVP_CIPHER_get0_provider(cipher) == host->gmaccel) {
        check(host->nciphers < HOST_MAX_ALGORITHMS && EVP_CIPHER_up_ref(cipher));
        host->ciphers[host->nciphers++] = cipher;
    }
}

static void keep_mac(EVP_MAC *mac, void *arg)
{
    test_host *host = arg;

    if (EVP_MAC_get0_provider(mac) == host->gmaccel) {
        check(host->nmacs < HOST_MAX_ALGORITHMS && EVP_MAC_up_ref(mac));
        host->macs[host->nmacs++] = mac;
    }
}

static int compare_ciphers(const void *a, const void *b)
{
    return strcmp(EVP_CIPHER_get0_name(*(EVP_CIPHER *const *)a), EVP_CIPHER_get0_name(*(EVP_CIPHER *const *)b));
}

static int compare_macs(const void *a, const void *b)
{
    return strcmp(EVP_MAC_get0_name(*(EVP_MAC *const *)a), EVP_MAC_get0_name(*(EVP_MAC *const *)b));
}

test_host *host_open(const gm_backend *backend)
{
    test_host *host = calloc(1, sizeof *host);

    check(host);
    host->backend = backend ? backend : best_backend();
    host->libctx = OSSL_LIB_CTX_new();
    check(host->libctx);
    check_ok(OSSL_PROVIDER_set_default_search_path(host->libctx, module_dir()));
    check(setenv("GMACCEL_BACKEND", host->backend->name, 1) == 0);
    host->gmaccel = OSSL_PROVIDER_load(host->libctx, "gmaccel");
    check(unsetenv("GMACCEL_BACKEND") == 0);
    check_ok(host->gmaccel != NULL);
    check_buildinfo(host->gmaccel, host->backend);

    EVP_CIPHER_do_all_provided(host->libctx, keep_cipher, host);
    EVP_MAC_do_all_provided(host->libctx, keep_mac, host);
    check(host->nciphers > 0 && host->nmacs > 0);
    qsort(host->ciphers, host->nciphers, sizeof(EVP_CIPHER *), compare_ciphers);
    qsort(host->macs, host->nmacs, sizeof(EVP_MAC *), compare_macs);

    host->stock = OSSL_PROVIDER_load(host->libctx, "default");
    check_ok(host->stock != NULL);
    return host;
}

void host_close(test_host *host)
{
    for (size_t i = 0; i < host->nciphers; i++)
        EVP_CIPHER_free(host->ciphers[i]);
    for (size_t i = 0; i < host->nmacs; i++)
        EVP_MAC_free(host->macs[i]);
    OSSL_PROVIDER_unload(host->stock);
    OSSL_PROVIDER_unload(host->gmaccel);
    OSSL_LIB_CTX_free(host->libctx);
    free(host);
}

EVP_CIPHER *host_cipher(const test_host *host, const char *name)
{
    EVP_CIPHER *fetched = EVP_CIPHER_fetch(host->libctx, name, "provider=gmaccel"), *kept = NULL;

    for (size_t i = 0; fetched && i < host->nciphers; i++)
        if (compare_ciphers(&fetched, &host->ciphers[i]) == 0)
            kept = host->ciphers[i];
    EVP_CIPHER_free(fetched);
    check(kept);
    return kept;
}

EVP_MAC *host_mac(const test_host *host, const char *name)
{
    EVP_MAC *fetched = EVP_MAC_fetch(host->libctx, name, "provider=gmaccel"), *kept = NULL;

    for (size_t i = 0; fetched && i < host->nmacs; i++)
        if (compare_macs(&fetched, &host->macs[i]) == 0)
            kept = host->macs[i];
    EVP_MAC_free(fetched);
    check(kept);
    return kept;
}

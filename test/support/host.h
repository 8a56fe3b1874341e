/* The built module, loaded into a library context of its own, and the algorithms that it lists. */
#ifndef TEST_HOST_H
#define TEST_HOST_H

#include <openssl/evp.h>

#include "backend.h"

enum { HOST_MAX_ALGORITHMS = 64 };

typedef struct test_host {
    const gm_backend *backend;
    OSSL_LIB_CTX *libctx;
    OSSL_PROVIDER *gmaccel, *stock; /* `stock` is OpenSSL's default provider */
    /* All that gmaccel lists, sorted by name, so that an index means the same algorithm in every host. */
    EVP_CIPHER *ciphers[HOST_MAX_ALGORITHMS];
    EVP_MAC *macs[HOST_MAX_ALGORITHMS];
    size_t nciphers, nmacs;
} test_host;

/* The folder of gmaccel.so: this build's, unless GMACCEL_TEST_MODULE_DIR names another. */
const char *module_dir(void);

/* Loads the module on a usable back end, and checks that it runs there. NULL is the best one. Leaves GMACCEL_BACKEND
 * unset. */
test_host *host_open(const gm_backend *backend);
void host_close(test_host *host);

/* One of gmaccel's algorithms, by any of its names. The host owns it. */
EVP_CIPHER *host_cipher(const test_host *host, const char *name);
EVP_MAC *host_mac(const test_host *host, const char *name);

/* Checks that the provider's buildinfo is that of this back end. */
void check_buildinfo(const OSSL_PROVIDER *provider, const gm_backend *backend);

const gm_backend *best_backend(void);
const gm_backend *portable_backend(void);

#endif

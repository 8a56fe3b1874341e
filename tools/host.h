/* Questions put to OpenSSL once the configuration is applied. None leaves anything in the error queue. */
#ifndef GM_HOST_H
#define GM_HOST_H

#include <openssl/core_dispatch.h>
#include <openssl/provider.h>
#include <stdbool.h>

/* gmaccel, under whatever name it was loaded, or NULL. */
const OSSL_PROVIDER *host_gmaccel(void);

/* The algorithms that a provider offers for an operation (OSSL_OP_*), ended by one with no names. */
const OSSL_ALGORITHM *host_algorithms(const OSSL_PROVIDER *provider, int operation);

bool host_is_sm4(const OSSL_ALGORITHM *algorithm);
bool host_offers_sm4(const OSSL_PROVIDER *provider);

/* Who serves a cipher, MAC or digest to a program that asks with these properties (usually NULL). NULL if nobody. */
const OSSL_PROVIDER *host_server(int operation, const char *name, const char *properties);

/* Times SM4-CTR for a few milliseconds. In MB/s, or 0 for a provider that does not serve it. */
typedef struct host_speeds {
    double gmaccel, builtin;
} host_speeds;
host_speeds host_time_sm4(void);

#endif

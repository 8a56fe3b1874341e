#include "host.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <string.h>
#include <time.h>

enum { SAMPLES = 32, SAMPLE_BYTES = 16384 };

const OSSL_ALGORITHM *host_algorithms(const OSSL_PROVIDER *provider, int operation)
{
    static const OSSL_ALGORITHM none = {0};
    int no_cache;
    const OSSL_ALGORITHM *algorithms = provider ? OSSL_PROVIDER_query_operation(provider, operation, &no_cache) : NULL;
    return algorithms ? algorithms : &none;
}

static int note_if_gmaccel(OSSL_PROVIDER *provider, void *found)
{
    const char *properties = host_algorithms(provider, OSSL_OP_CIPHER)->property_definition;
    if (properties && strstr(properties, "provider=gmaccel"))
        *(const OSSL_PROVIDER **)found = provider;
    return 1;
}

const OSSL_PROVIDER *host_gmaccel(void)
{
    const OSSL_PROVIDER *found = NULL;
    OSSL_PROVIDER_do_all(NULL, note_if_gmaccel, &found);
    return found;
}

bool host_is_sm4(const OSSL_ALGORITHM *algorithm)
{
    return strncmp(algorithm->algorithm_names, "SM4", 3) == 0;
}

bool host_offers_sm4(const OSSL_PROVIDER *provider)
{
    for (const OSSL_ALGORITHM *cipher = host_algorithms(provider, OSSL_OP_CIPHER); cipher->algorithm_names; cipher++)
        if (host_is_sm4(cipher))
            return true;
    return false;
}

const OSSL_PROVIDER *host_server(int operation, const char *name, const char *properties)
{
    const OSSL_PROVIDER *provider;
    if (operation == OSSL_OP_CIPHER) {
        EVP_CIPHER *cipher = EVP_CIPHER_fetch(NULL, name, properties);
        provider = cipher ? EVP_CIPHER_get0_provider(cipher) : NULL;
        EVP_CIPHER_free(cipher);
    } else if (operation == OSSL_OP_MAC) {
        EVP_MAC *mac = EVP_MAC_fetch(NULL, name, properties);
        provider = mac ? EVP_MAC_get0_provider(mac) : NULL;
        EVP_MAC_free(mac);
    } else {
        EVP_MD *digest = EVP_MD_fetch(NULL, name, properties);
        provider = digest ? EVP_MD_get0_provider(digest) : NULL;
        EVP_MD_free(digest);
    }
    ERR_clear_error();
    return provider;
}

static double cpu_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* Times one call, and keeps its speed if it is the best yet. */
static void sample(double *best, const char *properties)
{
    static const unsigned char zeros[16];
    static unsigned char data[SAMPLE_BYTES];
    EVP_CIPHER *cipher = EVP_CIPHER_fetch(NULL, "SM4-CTR", properties);
    EVP_CIPHER_CTX *ctx = EVP_CIPHER_CTX_new();
    if (cipher && ctx && EVP_EncryptInit_ex2(ctx, cipher, zeros, zeros, NULL)) {
        int written = 0;
        double start = cpu_microseconds();
        int ok = EVP_EncryptUpdate(ctx, data, &written, data, SAMPLE_BYTES);
        double elapsed = cpu_microseconds() - start;
        if (ok && elapsed > 0 && written / elapsed > *best)
            *best = written / elapsed;
    }
    EVP_CIPHER_CTX_free(ctx);
    EVP_CIPHER_free(cipher);
}

/* The two take turns, so that a busy machine slows both alike. */
host_speeds host_time_sm4(void)
{
    host_speeds best = {0, 0};
    for (int i = 0; i < SAMPLES; i++) {
        sample(&best.gmaccel, "provider=gmaccel");
        sample(&best.builtin, "provider=default");
    }
    ERR_clear_error();
    return best;
}

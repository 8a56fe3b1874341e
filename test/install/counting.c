/* A provider that stands in front of the real module, to prove that an unmodified program reached it.
 *
 *   COUNTING_MODULE  the real module
 *   COUNTING_CIPHER  the first name of the cipher to watch
 *   COUNTING_LOG     gains a line with the input length of each call that succeeded
 *   COUNTING_SLOW    if set, each call also wastes 5 ms of CPU time
 */
#include <dlfcn.h>
#include <openssl/core_dispatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_ENTRIES = 64 };

static OSSL_FUNC_provider_query_operation_fn *real_query;
static OSSL_FUNC_cipher_update_fn *real_update;
static OSSL_FUNC_cipher_cipher_fn *real_cipher;

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    if (!value)
        abort();
    return value;
}

static int count(int ok, size_t in_len)
{
    FILE *log = fopen(setting("COUNTING_LOG"), "a");
    if (!log || fprintf(log, "%zu\n", ok ? in_len : 0) < 0 || fclose(log) != 0)
        abort();
    if (getenv("COUNTING_SLOW"))
        for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 200;)
            continue;
    return ok;
}

static int update(void *ctx, unsigned char *out, size_t *out_len, size_t room, const unsigned char *in, size_t in_len)
{
    return count(real_update(ctx, out, out_len, room, in, in_len), in_len);
}

static int cipher(void *ctx, unsigned char *out, size_t *out_len, size_t room, const unsigned char *in, size_t in_len)
{
    return count(real_cipher(ctx, out, out_len, room, in, in_len), in_len);
}

static const OSSL_ALGORITHM *query(void *provctx, int operation, int *no_cache);

/* Copies a dispatch table with our functions in place of the real ones. */
static const OSSL_DISPATCH *intercept(OSSL_DISPATCH copy[MAX_ENTRIES], const OSSL_DISPATCH *real)
{
    for (size_t i = 0; real[i].function_id; i++) {
        if (i + 1 == MAX_ENTRIES)
            abort();
        copy[i] = real[i];
        if (real[i].function_id == OSSL_FUNC_PROVIDER_QUERY_OPERATION) {
            real_query = OSSL_FUNC_provider_query_operation(&real[i]);
            copy[i].function = (void (*)(void))query;
        } else if (real[i].function_id == OSSL_FUNC_CIPHER_UPDATE) {
            real_update = OSSL_FUNC_cipher_update(&real[i]);
            copy[i].function = (void (*)(void))update;
        } else if (real[i].function_id == OSSL_FUNC_CIPHER_CIPHER) {
            real_cipher = OSSL_FUNC_cipher_cipher(&real[i]);
            copy[i].function = (void (*)(void))cipher;
        }
    }
    return copy;
}

static const OSSL_ALGORITHM *query(void *provctx, int operation, int *no_cache)
{
    static OSSL_ALGORITHM ciphers[MAX_ENTRIES];
    static OSSL_DISPATCH watched[MAX_ENTRIES];
    const OSSL_ALGORITHM *real = real_query(provctx, operation, no_cache);
    const char *name = setting("COUNTING_CIPHER");

    if (operation != OSSL_OP_CIPHER)
        return real;
    for (size_t i = 0; real[i].algorithm_names; i++) {
        if (i + 1 == MAX_ENTRIES)
            abort();
        ciphers[i] = real[i];
        if (strncmp(real[i].algorithm_names, name, strlen(name)) == 0)
            ciphers[i].implementation = intercept(watched, real[i].implementation);
    }
    return ciphers;
}

int OSSL_provider_init(const OSSL_CORE_HANDLE *core, const OSSL_DISPATCH *in, const OSSL_DISPATCH **out, void **provctx)
{
    static OSSL_DISPATCH provider[MAX_ENTRIES];
    void *module = dlopen(setting("COUNTING_MODULE"), RTLD_NOW);
    OSSL_provider_init_fn *init = module ? (OSSL_provider_init_fn *)dlsym(module, "OSSL_provider_init") : NULL;

    if (!init || !init(core, in, out, provctx))
        return 0;
    *out = intercept(provider, *out);
    return 1;
}

#include "core.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

core_state core;

/* The live allocations. Their lengths are kept apart from them, so that AddressSanitizer guards both ends. */
static struct allocation {
    uint8_t *memory;
    size_t len;
} allocations[256];

static struct allocation *find_allocation(const void *memory)
{
    for (size_t i = 0; i < sizeof allocations / sizeof *allocations; i++)
        if (allocations[i].memory == memory)
            return &allocations[i];
    (void)fputs(memory ? "freed memory that the core did not allocate\n" : "too many live allocations\n", stderr);
    abort();
}

static void *allocate(size_t len, const char *file, int line)
{
    (void)file, (void)line;
    if (++core.nallocations == core.failing_allocation)
        return NULL;

    struct allocation *slot = find_allocation(NULL);

    *slot = (struct allocation){malloc(len), len};
    if (!slot->memory)
        abort();
    /* Known contents let a test tell what the provider left behind from what was there before. */
    if (core.before_free)
        memset(slot->memory, 0xa5, len);
    core.nlive++;
    return slot->memory;
}

static void *allocate_zeroed(size_t len, const char *file, int line)
{
    void *memory = allocate(len, file, line);

    return memory ? memset(memory, 0, len) : NULL;
}

static void release(void *memory, const char *file, int line)
{
    (void)file, (void)line;
    if (!memory)
        return;

    struct allocation *slot = find_allocation(memory);

    if (core.before_free)
        core.before_free(slot->memory, slot->len);
    free(slot->memory);
    slot->memory = NULL;
    core.nlive--;
}

static void new_error(const OSSL_CORE_HANDLE *handle)
{
    (void)handle;
    core.nerrors++;
}

static void set_error_debug(const OSSL_CORE_HANDLE *handle, const char *file, int line, const char *function)
{
    (void)handle, (void)file, (void)line, (void)function;
}

static void set_error(const OSSL_CORE_HANDLE *handle, uint32_t reason, const char *format, va_list arguments)
{
    (void)handle;
    core.reason = reason;
    (void)vsnprintf(core.text, sizeof core.text, format ? format : "", arguments);
}

/* The provider's config section is empty. */
static int get_settings(const OSSL_CORE_HANDLE *handle, OSSL_PARAM params[])
{
    (void)handle, (void)params;
    return 1;
}

typedef void any_fn(void);

static const OSSL_DISPATCH UPCALLS[] = {
    {OSSL_FUNC_CRYPTO_MALLOC, (any_fn *)allocate},
    {OSSL_FUNC_CRYPTO_ZALLOC, (any_fn *)allocate_zeroed},
    {OSSL_FUNC_CRYPTO_FREE, (any_fn *)release},
    {OSSL_FUNC_CORE_NEW_ERROR, (any_fn *)new_error},
    {OSSL_FUNC_CORE_SET_ERROR_DEBUG, (any_fn *)set_error_debug},
    {OSSL_FUNC_CORE_VSET_ERROR, (any_fn *)set_error},
    {OSSL_FUNC_CORE_GET_PARAMS, (any_fn *)get_settings},
    {0, NULL},
};

static const OSSL_DISPATCH *find(const OSSL_DISPATCH *functions, int id)
{
    while (functions->function_id && functions->function_id != id)
        functions++;
    return functions;
}

static void bind_cipher(core_algorithm *a, const OSSL_DISPATCH *f)
{
    a->newctx = OSSL_FUNC_cipher_newctx(find(f, OSSL_FUNC_CIPHER_NEWCTX));
    a->dupctx = OSSL_FUNC_cipher_dupctx(find(f, OSSL_FUNC_CIPHER_DUPCTX));
    a->freectx = OSSL_FUNC_cipher_freectx(find(f, OSSL_FUNC_CIPHER_FREECTX));
    a->get_params = OSSL_FUNC_cipher_get_params(find(f, OSSL_FUNC_CIPHER_GET_PARAMS));
    a->get = OSSL_FUNC_cipher_get_ctx_params(find(f, OSSL_FUNC_CIPHER_GET_CTX_PARAMS));
    a->set = OSSL_FUNC_cipher_set_ctx_params(find(f, OSSL_FUNC_CIPHER_SET_CTX_PARAMS));
    a->gettable_params = OSSL_FUNC_cipher_gettable_params(find(f, OSSL_FUNC_CIPHER_GETTABLE_PARAMS));
    a->gettable = OSSL_FUNC_cipher_gettable_ctx_params(find(f, OSSL_FUNC_CIPHER_GETTABLE_CTX_PARAMS));
    a->settable = OSSL_FUNC_cipher_settable_ctx_params(find(f, OSSL_FUNC_CIPHER_SETTABLE_CTX_PARAMS));
    a->init[true] = OSSL_FUNC_cipher_encrypt_init(find(f, OSSL_FUNC_CIPHER_ENCRYPT_INIT));
    a->init[false] = OSSL_FUNC_cipher_decrypt_init(find(f, OSSL_FUNC_CIPHER_DECRYPT_INIT));
    a->update = OSSL_FUNC_cipher_update(find(f, OSSL_FUNC_CIPHER_UPDATE));
    a->final = OSSL_FUNC_cipher_final(find(f, OSSL_FUNC_CIPHER_FINAL));
    a->one_shot = OSSL_FUNC_cipher_cipher(find(f, OSSL_FUNC_CIPHER_CIPHER));
    a->pipeline_init[true] = (pipeline_init_fn *)find(f, 15)->function;
    a->pipeline_init[false] = (pipeline_init_fn *)find(f, 16)->function;
    a->pipeline_update = (pipeline_update_fn *)find(f, 17)->function;
    a->pipeline_final = (pipeline_final_fn *)find(f, 18)->function;

    OSSL_PARAM params[] = {OSSL_PARAM_size_t("keylen", &a->key_len),
                           OSSL_PARAM_size_t("ivlen", &a->iv_len),
                           OSSL_PARAM_size_t("blocksize", &a->block_len),
                           OSSL_PARAM_uint("mode", &a->mode),
                           OSSL_PARAM_int("aead", &a->aead),
                           OSSL_PARAM_END};

    if (!a->get_params(params))
        abort();
}

/* A MAC does not report the length of its key. */
static size_t accepted_key_len(const core_algorithm *a)
{
    static const uint8_t key[MAX_KEY_LEN];
    void *ctx = a->newctx(a->provider_ctx);
    size_t len = MAX_KEY_LEN;

    while (ctx && len && !a->mac_init(ctx, key, len, NULL))
        len--;
    if (ctx)
        a->freectx(ctx);
    return len;
}

static void bind_mac(core_algorithm *a, const OSSL_DISPATCH *f)
{
    a->is_mac = true;
    a->newctx = OSSL_FUNC_mac_newctx(find(f, OSSL_FUNC_MAC_NEWCTX));
    a->dupctx = OSSL_FUNC_mac_dupctx(find(f, OSSL_FUNC_MAC_DUPCTX));
    a->freectx = OSSL_FUNC_mac_freectx(find(f, OSSL_FUNC_MAC_FREECTX));
    a->get_params = OSSL_FUNC_mac_get_params(find(f, OSSL_FUNC_MAC_GET_PARAMS));
    a->get = OSSL_FUNC_mac_get_ctx_params(find(f, OSSL_FUNC_MAC_GET_CTX_PARAMS));
    a->set = OSSL_FUNC_mac_set_ctx_params(find(f, OSSL_FUNC_MAC_SET_CTX_PARAMS));
    a->gettable_params = OSSL_FUNC_mac_gettable_params(find(f, OSSL_FUNC_MAC_GETTABLE_PARAMS));
    a->gettable = OSSL_FUNC_mac_gettable_ctx_params(find(f, OSSL_FUNC_MAC_GETTABLE_CTX_PARAMS));
    a->settable = OSSL_FUNC_mac_settable_ctx_params(find(f, OSSL_FUNC_MAC_SETTABLE_CTX_PARAMS));
    a->mac_init = OSSL_FUNC_mac_init(find(f, OSSL_FUNC_MAC_INIT));
    a->mac_update = OSSL_FUNC_mac_update(find(f, OSSL_FUNC_MAC_UPDATE));
    a->mac_final = OSSL_FUNC_mac_final(find(f, OSSL_FUNC_MAC_FINAL));
    a->key_len = accepted_key_len(a);
}

static void add_algorithms(provider *p, int operation, void (*bind)(core_algorithm *, const OSSL_DISPATCH *))
{
    const OSSL_DISPATCH *query = find(p->functions, OSSL_FUNC_PROVIDER_QUERY_OPERATION);
    int no_cache;

    for (const OSSL_ALGORITHM *row = OSSL_FUNC_provider_query_operation(query)(p->ctx, operation, &no_cache);
         row->algorithm_names; row++) {
        if (p->nalgorithms == MAX_ALGORITHMS)
            abort();

        core_algorithm *a = &p->algorithms[p->nalgorithms++];

        *a = (core_algorithm){.row = row, .provider_ctx = p->ctx};
        (void)snprintf(a->name, sizeof a->name, "%.*s", (int)strcspn(row->algorithm_names, ":"), row->algorithm_names);
        bind(a, row->implementation);
    }
}

bool core_start(provider *loaded, OSSL_provider_init_fn *entry, const char *backend)
{
    loaded->nalgorithms = 0;
    if (setenv("GMACCEL_BACKEND", backend, 1) != 0)
        abort();
    return entry((const OSSL_CORE_HANDLE *)&core, UPCALLS, &loaded->functions, &loaded->ctx);
}

bool core_load(provider *loaded, OSSL_provider_init_fn *entry, const char *backend)
{
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr("buildinfo", (void *)&loaded->buildinfo, 0), OSSL_PARAM_END};

    if (!core_start(loaded, entry, backend))
        return false;
    if (!OSSL_FUNC_provider_get_params(find(loaded->functions, OSSL_FUNC_PROVIDER_GET_PARAMS))(loaded->ctx, params))
        abort();
    add_algorithms(loaded, OSSL_OP_CIPHER, bind_cipher);
    add_algorithms(loaded, OSSL_OP_MAC, bind_mac);
    return true;
}

void core_unload(provider *loaded)
{
    OSSL_FUNC_provider_teardown(find(loaded->functions, OSSL_FUNC_PROVIDER_TEARDOWN))(loaded->ctx);
}

bool set_number(const core_algorithm *a, void *ctx, const char *name, size_t value)
{
    return a->set(ctx, (OSSL_PARAM[]){OSSL_PARAM_size_t(name, &value), OSSL_PARAM_END});
}

bool set_bytes(const core_algorithm *a, void *ctx, const char *name, const void *bytes, size_t len)
{
    return a->set(ctx, (OSSL_PARAM[]){OSSL_PARAM_octet_string(name, (void *)bytes, len), OSSL_PARAM_END});
}

bool get_bytes(const core_algorithm *a, void *ctx, const char *name, void *bytes, size_t len)
{
    return a->get(ctx, (OSSL_PARAM[]){OSSL_PARAM_octet_string(name, bytes, len), OSSL_PARAM_END});
}

size_t get_number(const core_algorithm *a, void *ctx, const char *name)
{
    size_t value = 0;

    return a->get(ctx, (OSSL_PARAM[]){OSSL_PARAM_size_t(name, &value), OSSL_PARAM_END}) ? value : 0;
}

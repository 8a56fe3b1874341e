/*
 * frozen [FILE]: prints what released callers rely on, or compares it with FILE.
 *
 * A line of frozen.txt that changes or goes breaks some caller. A new algorithm or parameter adds lines.
 */
#include <stdio.h>
#include <stdlib.h>

#include "bytes.h"
#include "core.h"
#include "gmaccel.h"

/* libgmaccel's first release, which programs have compiled into them. */
_Static_assert(GMACCEL_ZUC_128 == 1 && GMACCEL_128_EEA3 == 2 && GMACCEL_128_EIA3 == 3 && GMACCEL_ZUC_256 == 4 &&
                   GMACCEL_ZUC_256_MAC == 5 && GMACCEL_256_NEA6 == 6 && GMACCEL_256_NIA6 == 7 && GMACCEL_256_NCA6 == 8,
               "algorithms");
_Static_assert(GMACCEL_OK == 0 && GMACCEL_BAD_ARGUMENT == 1 && GMACCEL_BAD_TAG_LEN == 2 && GMACCEL_BAD_KEY == 3 &&
                   GMACCEL_BAD_IV == 4 && GMACCEL_BAD_BUFFER == 5 && GMACCEL_NOT_AUTHENTIC == 6 &&
                   GMACCEL_SELF_TEST_FAILED == 7,
               "statuses");
_Static_assert(GMACCEL_SEAL == 1 && GMACCEL_OPEN == 2, "operations");

typedef struct {
    const uint8_t *key;
    size_t key_len;
    const uint8_t *iv;
    size_t iv_len;
    const uint8_t *in;
    uint8_t *out;
    uint64_t nbits;
} released_packet;

typedef struct {
    released_packet packet;
    const uint8_t *aad;
    uint64_t aad_nbits;
    uint8_t *tag;
    int authentic;
} released_aead_packet;

#define SAME_FIELD(type, field)                                                                 \
    _Static_assert(offsetof(gmaccel_##type, field) == offsetof(released_##type, field) &&       \
                       sizeof((gmaccel_##type){0}.field) == sizeof((released_##type){0}.field), \
                   #field)
SAME_FIELD(packet, key);
SAME_FIELD(packet, key_len);
SAME_FIELD(packet, iv);
SAME_FIELD(packet, iv_len);
SAME_FIELD(packet, in);
SAME_FIELD(packet, out);
SAME_FIELD(packet, nbits);
SAME_FIELD(aead_packet, packet);
SAME_FIELD(aead_packet, aad);
SAME_FIELD(aead_packet, aad_nbits);
SAME_FIELD(aead_packet, tag);
SAME_FIELD(aead_packet, authentic);
_Static_assert(sizeof(gmaccel_aead_packet) == sizeof(released_aead_packet), "the stride of an array");

#define SAME_TYPE(function, ...) _Static_assert(_Generic(function, __VA_ARGS__ : 1, default : 0), #function)
SAME_TYPE(gmaccel_zuc, gmaccel_status (*)(gmaccel_algorithm, size_t, const gmaccel_packet *, size_t, size_t *));
SAME_TYPE(gmaccel_zuc_aead, gmaccel_status (*)(gmaccel_algorithm, gmaccel_aead_operation, size_t, gmaccel_aead_packet *,
                                               size_t, size_t *));
SAME_TYPE(gmaccel_iv_128, gmaccel_status (*)(uint8_t *, uint32_t, unsigned, unsigned));
SAME_TYPE(gmaccel_iv_256, gmaccel_status (*)(uint8_t *, uint32_t, unsigned, unsigned, const uint8_t *));
SAME_TYPE(gmaccel_backend, const char *(*)(void));

enum { MAX_LEN = 200 };

static const uint8_t ZEROS[MAX_LEN];
static FILE *out;

static void print_params(const char *title, const OSSL_PARAM *param)
{
    static const char *const TYPES[] = {"?", "int", "uint", "real", "text", "bytes", "text-pointer", "bytes-pointer"};

    (void)fprintf(out, "  %s:", title);
    for (; param->key; param++)
        (void)fprintf(out, " %s(%s)", param->key, TYPES[param->data_type % GM_COUNT(TYPES)]);
    (void)fputc('\n', out);
}

static void print_constants(const core_algorithm *a)
{
    (void)fputs("  constants:", out);
    for (const OSSL_PARAM *param = a->gettable_params(a->provider_ctx); param->key; param++) {
        size_t value = SIZE_MAX;

        (void)a->get_params((OSSL_PARAM[]){OSSL_PARAM_size_t(param->key, &value), OSSL_PARAM_END});
        (void)fprintf(out, " %s=%zu", param->key, value);
    }
    (void)fputc('\n', out);
}

typedef bool length_test(const core_algorithm *a, void *ctx, size_t len);

static bool takes_key(const core_algorithm *a, void *ctx, size_t len)
{
    return a->is_mac ? a->mac_init(ctx, ZEROS, len, NULL) : a->init[true](ctx, ZEROS, len, NULL, 0, NULL);
}

static bool takes_iv(const core_algorithm *a, void *ctx, size_t len)
{
    if (a->is_mac)
        return set_bytes(a, ctx, "iv", ZEROS, len);
    (void)set_number(a, ctx, "ivlen", len);
    return get_number(a, ctx, "ivlen") == len;
}

static bool takes_tag(const core_algorithm *a, void *ctx, size_t len)
{
    if (a->is_mac)
        return set_number(a, ctx, "size", len);
    return a->aead && a->init[false](ctx, NULL, 0, NULL, 0, NULL) && set_bytes(a, ctx, "tag", ZEROS, len);
}

static void print_lengths(const char *title, const core_algorithm *a, length_test *takes)
{
    size_t run = 0;

    (void)fprintf(out, "%s", title);
    for (size_t len = 1; len <= MAX_LEN; len++) {
        void *ctx = a->newctx(a->provider_ctx);

        if (takes(a, ctx, len)) {
            if (run++ == 0)
                (void)fprintf(out, " %zu", len);
        } else {
            if (run > 1)
                (void)fprintf(out, "..%zu", len - 1);
            run = 0;
        }
        a->freectx(ctx);
    }
}

static void print_algorithm(const core_algorithm *a)
{
    void *ctx = a->newctx(a->provider_ctx);

    (void)fprintf(out, "%s %s (%s)\n  functions:", a->is_mac ? "mac" : "cipher", a->row->algorithm_names,
                  a->row->property_definition);
    for (int id = 1; id < MAX_LEN; id++)
        for (const OSSL_DISPATCH *function = a->row->implementation; function->function_id; function++)
            if (function->function_id == id)
                (void)fprintf(out, " %d", id);
    print_lengths("\n  lengths: key", a, takes_key);
    if (a->is_mac || a->iv_len)
        print_lengths(", IV", a, takes_iv);
    if (a->is_mac || a->aead) {
        print_lengths(", tag", a, takes_tag);
        (void)fprintf(out, ", by default %zu", get_number(a, ctx, a->is_mac ? "size" : "taglen"));
    }
    (void)fputc('\n', out);
    if (!a->is_mac)
        print_constants(a);
    print_params("get", a->gettable(NULL, a->provider_ctx));
    print_params("set", a->settable(NULL, a->provider_ctx));
    a->freectx(ctx);
}

static bool same_lines(FILE *frozen, FILE *now)
{
    char expected[1024], got[1024];

    for (int line = 1;; line++) {
        const char *was = fgets(expected, sizeof expected, frozen), *is = fgets(got, sizeof got, now);

        if (!was && !is)
            return true;
        if (!was || !is || strcmp(was, is) != 0) {
            printf("line %d\nfrozen: %snow:    %s", line, was ? was : "(end)\n", is ? is : "(end)\n");
            return false;
        }
    }
}

int main(int argc, char **argv)
{
    static provider loaded;
    FILE *frozen = argc > 1 ? fopen(argv[1], "r") : NULL;

    out = argc > 1 ? tmpfile() : stdout;
    if (!out || (argc > 1 && !frozen) || !core_load(&loaded, OSSL_provider_init, ""))
        return EXIT_FAILURE;
    for (size_t i = 0; i < loaded.nalgorithms; i++)
        print_algorithm(&loaded.algorithms[i]);
    core_unload(&loaded);
    if (!frozen)
        return EXIT_SUCCESS;
    rewind(out);
    return same_lines(frozen, out) ? EXIT_SUCCESS : EXIT_FAILURE;
}

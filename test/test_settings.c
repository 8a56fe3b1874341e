/* The provider's settings, in its section of a configuration file and in GMACCEL_BACKEND. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <openssl/err.h>
#include <openssl/provider.h>

#include "support/check.h"
#include "support/host.h"

typedef struct loaded {
    OSSL_LIB_CTX *libctx;
    OSSL_PROVIDER *gmaccel; /* NULL if the load failed */
} loaded;

/* The file does not activate gmaccel: an explicit load is the one that shows errors. */
static loaded load(const char *section, const char *environment)
{
    char path[] = P_tmpdir "/gmaccel-test-XXXXXX";
    int file = mkstemp(path);
    loaded l = {.libctx = OSSL_LIB_CTX_new()};

    describe_case("section \"%s\", GMACCEL_BACKEND \"%s\"", section, environment ? environment : "(unset)");
    check(file >= 0 && l.libctx);
    check(dprintf(file,
                  "openssl_conf = init\n[init]\nproviders = providers\n[providers]\ndefault = stock\ngmaccel = ours\n"
                  "[stock]\nactivate = 1\n[ours]\nmodule = \"%s/gmaccel.so\"\n%s\n",
                  module_dir(), section) > 0);
    int configured = OSSL_LIB_CTX_load_config(l.libctx, path);

    check(close(file) == 0 && unlink(path) == 0);
    check_ok(configured);
    check((environment ? setenv("GMACCEL_BACKEND", environment, 1) : unsetenv("GMACCEL_BACKEND")) == 0);
    l.gmaccel = OSSL_PROVIDER_load(l.libctx, "gmaccel");
    return l;
}

static void unload(loaded l)
{
    if (l.gmaccel)
        OSSL_PROVIDER_unload(l.gmaccel);
    OSSL_LIB_CTX_free(l.libctx);
}

static void check_choice(const char *section, const char *environment, const gm_backend *expected)
{
    loaded l = load(section, environment);

    check_ok(l.gmaccel != NULL);
    check_buildinfo(l.gmaccel, expected);
    unload(l);
}

static void an_uncapped_load_takes_the_best(void **state)
{
    (void)state;
    check_choice("", NULL, best_backend());
    check_choice("backend =", "", best_backend());
    check_choice("backend = \" \"", " ", best_backend());
}

/* For a CPU whose features are known from outside, such as an emulated one. */
static void the_best_is_the_expected_one(void **state)
{
    const char *expected = getenv("GMACCEL_TEST_EXPECT");

    (void)state;
    if (!expected || !*expected)
        skip();
    else
        assert_string_equal(best_backend()->name, expected);
    check_choice("", NULL, best_backend());
}

static void a_name_caps_the_choice(void **state)
{
    static const char *const NAMES[] = {"avx512", "gfni", "vaes", "avx2", "sm4e", "neon", "portable"};

    (void)state;
    for (size_t i = 0; i < GM_COUNT(NAMES); i++) {
        const gm_backend *expected = best_backend(); /* for another architecture's name */
        char section[64];

        for (const gm_backend *row = gm_backends; row <= portable_backend(); row++)
            if (strcmp(row->name, NAMES[i]) == 0)
                expected = row;
        while (!gm_backend_usable(expected))
            expected++;
        (void)snprintf(section, sizeof section, "backend = %s", NAMES[i]);
        check_choice(section, NULL, expected);
        check_choice("", NAMES[i], expected);
    }
}

static void the_environment_wins_unless_empty(void **state)
{
    (void)state;
    check_choice("backend = portable", gm_backends[0].name, best_backend());
    check_choice("backend = avx2", "portable", portable_backend());
    check_choice("backend = portable", "", portable_backend());
}

static void letter_case_and_spaces_do_not_matter(void **state)
{
    (void)state;
    check_choice("backend = \" PortaBLE \"", NULL, portable_backend());
    check_choice("", "\tPORTABLE ", portable_backend());
}

static bool serves(loaded l, const char *name)
{
    EVP_CIPHER *cipher = EVP_CIPHER_fetch(l.libctx, name, "?provider=gmaccel");
    bool ours = cipher && EVP_CIPHER_get0_provider(cipher) == l.gmaccel;

    EVP_CIPHER_free(cipher);
    ERR_clear_error();
    return ours;
}

static void sm4_off_leaves_only_sm4_to_the_host(void **state)
{
    static const struct {
        const char *section;
        bool sm4;
    } CASES[] = {{"sm4 = off", false}, {"sm4 = \" OFF \"", false}, {"sm4 = On", true}, {"sm4 =", true}};
    test_host *all = host_open(NULL);

    (void)state;
    for (size_t i = 0; i < GM_COUNT(CASES); i++) {
        loaded l = load(CASES[i].section, NULL);
        EVP_MAC *mac = EVP_MAC_fetch(l.libctx, "128-EIA3", "provider=gmaccel");

        check_ok(l.gmaccel && mac);
        for (size_t j = 0; j < all->nciphers; j++) {
            const char *name = EVP_CIPHER_get0_name(all->ciphers[j]);

            check(serves(l, name) == (CASES[i].sm4 || !strstr(name, "SM4")));
        }
        EVP_MAC_free(mac);
        unload(l);
    }
    host_close(all);
}

static void settings_belong_to_their_provider_context(void **state)
{
    loaded first = load("backend = portable", NULL), second = load("sm4 = off", NULL), third = load("", NULL);

    (void)state;
    check_buildinfo(first.gmaccel, portable_backend());
    check_buildinfo(third.gmaccel, best_backend());
    check(serves(first, "SM4-CBC") && !serves(second, "SM4-CBC") && serves(third, "SM4-CBC"));
    unload(first);
    unload(second);
    unload(third);
}

static void check_load_fails(const char *section, const char *environment, const char *cause, const char *valid)
{
    loaded l = load(section, environment);
    const char *text = "";

    check(!l.gmaccel);
    check(ERR_GET_LIB(ERR_peek_error_data(&text, NULL)) == ERR_LIB_PROV);
    check(strstr(text, cause) && strstr(text, valid));
    ERR_clear_error();
    unload(l);
}

static void an_unknown_value_fails_the_load(void **state)
{
    (void)state;
    check_load_fails("backend = sse9", NULL, "sse9", GM_BACKEND_NAMES);
    check_load_fails("backend = port", NULL, "backend", GM_BACKEND_NAMES);
    check_load_fails("backend = avx2, neon", NULL, "backend", GM_BACKEND_NAMES);
    check_load_fails("backend = portable", "portables", "GMACCEL_BACKEND", GM_BACKEND_NAMES);
    check_load_fails("", "%s%n", "%s%n", GM_BACKEND_NAMES);
    check_load_fails("sm4 = maybe", NULL, "maybe", "off");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_uncapped_load_takes_the_best),
        cmocka_unit_test(the_best_is_the_expected_one),
        cmocka_unit_test(a_name_caps_the_choice),
        cmocka_unit_test(the_environment_wins_unless_empty),
        cmocka_unit_test(letter_case_and_spaces_do_not_matter),
        cmocka_unit_test(sm4_off_leaves_only_sm4_to_the_host),
        cmocka_unit_test(settings_belong_to_their_provider_context),
        cmocka_unit_test(an_unknown_value_fails_the_load),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

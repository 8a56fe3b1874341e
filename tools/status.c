/* gmaccel-status: shows what other programs get from OpenSSL's configuration. */
#include "diagnose.h"

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/params.h>
#include <stdio.h>
#include <string.h>

static const char USAGE[] = "Usage: gmaccel-status [--help | --version]\n"
                            "Shows whether OpenSSL's configuration switches gmaccel on and, if not, what to add.\n"
                            "Set OPENSSL_CONF to check another file. Exits with 0 if all is well, and 1 if not.\n";

static void print_row(const char *label, const char *value)
{
    printf("%-22s%s\n", label, value);
}

static void print_parameter(const char *label, const OSSL_PROVIDER *provider, const char *name)
{
    char *value = NULL;
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(name, &value, 0), OSSL_PARAM_END};
    print_row(label, OSSL_PROVIDER_get_params(provider, params) && value ? value : "unknown");
}

/* `names` is a list with colons between, of which the first is shown. */
static void print_server(int operation, const char *names)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(names, ":"), names);
    const OSSL_PROVIDER *provider = host_server(operation, name, NULL);
    print_row(name, provider ? OSSL_PROVIDER_get0_name(provider) : "none");
}

/* SM4 is shown whether or not gmaccel offers it. */
static void print_servers(const OSSL_PROVIDER *gmaccel)
{
    static const char *const SM4[] = {"SM4-ECB", "SM4-CBC", "SM4-CTR", "SM4-CFB",
                                      "SM4-OFB", "SM4-GCM", "SM4-CCM", "SM4-XTS"};
    static const int OPERATIONS[] = {OSSL_OP_CIPHER, OSSL_OP_MAC};

    putchar('\n');
    print_row("Algorithm", "Served by");
    for (size_t i = 0; i < sizeof SM4 / sizeof *SM4; i++)
        print_server(OSSL_OP_CIPHER, SM4[i]);
    for (size_t i = 0; i < sizeof OPERATIONS / sizeof *OPERATIONS; i++)
        for (const OSSL_ALGORITHM *next = host_algorithms(gmaccel, OPERATIONS[i]); next->algorithm_names; next++)
            if (!host_is_sm4(next))
                print_server(OPERATIONS[i], next->algorithm_names);
}

static bool report(const config *file)
{
    print_row("OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING));
    print_row("Configuration", file->path ? file->path : "none");
    /* As every program does at start-up, except that they ignore the result. */
    if (!file->conf || CONF_modules_load_file(file->path, NULL, CONF_MFLAGS_DEFAULT_SECTION) <= 0) {
        diagnose_rejected(file);
        return false;
    }

    const OSSL_PROVIDER *gmaccel = host_gmaccel();
    if (gmaccel) {
        print_parameter("gmaccel", gmaccel, OSSL_PROV_PARAM_VERSION);
        print_parameter("Back ends", gmaccel, OSSL_PROV_PARAM_BUILDINFO);
    } else {
        print_row("gmaccel", "not loaded");
    }
    print_servers(gmaccel);
    if (!diagnose(file, gmaccel))
        return false;

    host_speeds speeds = host_time_sm4();
    if (host_offers_sm4(gmaccel))
        printf("\ngmaccel is on. SM4-CTR runs at about %.0f MB/s", speeds.gmaccel);
    else
        printf("\ngmaccel is on, and leaves SM4 to OpenSSL (sm4 = off)");
    if (speeds.builtin > 0)
        printf("; OpenSSL's own runs at about %.0f MB/s", speeds.builtin);
    puts(".");
    diagnose_warnings(file, speeds);
    return true;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        puts("gmaccel-status " GM_VERSION);
        return 0;
    }
    if (argc > 1) {
        bool help = argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0);
        fputs(USAGE, help ? stdout : stderr);
        return help ? 0 : 2;
    }

    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_LOAD_CRYPTO_STRINGS, NULL);
    config file = config_read();
    bool healthy = report(&file);
    config_free(&file);
    return healthy ? 0 : 1;
}

#include "trial.h"

#include <openssl/err.h>
#include <openssl/provider.h>
#include <string.h>

static void write_setting(BIO *text, const char *name, const char *value)
{
    BIO_printf(text, "%s = \"", name);
    for (; *value; value++)
        BIO_printf(text, strchr("\"\\", *value) ? "\\%c" : "%c", *value);
    BIO_puts(text, "\"\n");
}

/* A section without `activate` only records its settings, for whoever loads that name later. */
static void write_config(BIO *text, const config *file, const char *name, const char *more_lines)
{
    BIO_puts(text, "openssl_conf = init\n[init]\nproviders = list\n[list]\ngmaccel = settings\n[settings]\n");
    for (int i = 0; i < config_count(file, file->gmaccel); i++) {
        const CONF_VALUE *line = config_line(file, file->gmaccel, i);
        if (strcmp(line->name, "activate") != 0)
            write_setting(text, line->name, line->value);
    }
    write_setting(text, "identity", name);
    BIO_printf(text, "%s\n", more_lines);
}

bool trial_load(const config *file, const char *more_lines)
{
    /* A path serves as a provider's name, which spares us from relying on the host to record `module` too. */
    const char *module = config_value(file, file->gmaccel, "module");
    const char *name = module && strchr(module, '/') ? module : "gmaccel";
    OSSL_LIB_CTX *libctx = OSSL_LIB_CTX_new();
    CONF *conf = NCONF_new_ex(libctx, NULL);
    BIO *text = BIO_new(BIO_s_mem());
    OSSL_PROVIDER *provider = NULL;

    ERR_clear_error();
    if (libctx && conf && text) {
        write_config(text, file, name, more_lines);
        if (NCONF_load_bio(conf, text, NULL) > 0 && CONF_modules_load(conf, NULL, 0) > 0)
            provider = OSSL_PROVIDER_load(libctx, name);
    }
    bool loaded = provider != NULL;
    if (loaded)
        OSSL_PROVIDER_unload(provider);
    BIO_free(text);
    NCONF_free(conf);
    OSSL_LIB_CTX_free(libctx);
    return loaded;
}

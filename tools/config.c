#include "config.h"

#include <string.h>

int config_count(const config *file, const char *section)
{
    const STACK_OF(CONF_VALUE) *lines = file->conf && section ? NCONF_get_section(file->conf, section) : NULL;
    return lines ? sk_CONF_VALUE_num(lines) : 0;
}

const CONF_VALUE *config_line(const config *file, const char *section, int index)
{
    return sk_CONF_VALUE_value(NCONF_get_section(file->conf, section), index);
}

/* NCONF_get_string() would fall back on the default section, which OpenSSL does not do for providers. */
const char *config_value(const config *file, const char *section, const char *name)
{
    for (int i = 0; i < config_count(file, section); i++) {
        const CONF_VALUE *line = config_line(file, section, i);
        if (strcmp(line->name, name) == 0)
            return line->value;
    }
    return NULL;
}

STACK_OF(OPENSSL_CSTRING) * config_unreached(const config *file)
{
    STACK_OF(OPENSSL_CSTRING) *unreached = NCONF_get_section_names(file->conf);
    STACK_OF(OPENSSL_CSTRING) *named = sk_OPENSSL_CSTRING_new_null();

    for (const char *name = "default"; name; name = sk_OPENSSL_CSTRING_pop(named))
        if (sk_OPENSSL_CSTRING_delete(unreached, sk_OPENSSL_CSTRING_find(unreached, name)))
            for (int i = 0; i < config_count(file, name); i++)
                sk_OPENSSL_CSTRING_push(named, config_line(file, name, i)->value);
    sk_OPENSSL_CSTRING_free(named);
    return unreached;
}

/* A provider may be listed under any name, as long as its section gives the module. */
static const char *find_gmaccel(const config *file)
{
    for (int i = 0; i < config_count(file, file->providers); i++) {
        const CONF_VALUE *line = config_line(file, file->providers, i);
        const char *module = config_value(file, line->value, "module");
        if (strcmp(line->name, "gmaccel") == 0 || (module && strstr(module, "gmaccel.so")))
            return line->value;
    }
    return NULL;
}

config config_read(void)
{
    config file = {.path = CONF_get1_default_config_file(), .conf = NCONF_new(NULL)};
    if (!file.path || NCONF_load(file.conf, file.path, NULL) <= 0) {
        NCONF_free(file.conf);
        file.conf = NULL;
    }
    file.init = config_value(&file, "default", "openssl_conf");
    file.node = config_value(&file, "default", "nodejs_conf");
    file.providers = config_value(&file, file.init, "providers");
    file.gmaccel = find_gmaccel(&file);
    file.algorithms = config_value(&file, file.init, "alg_section");
    file.properties = config_value(&file, file.algorithms, "default_properties");
    return file;
}

void config_free(config *file)
{
    NCONF_free(file->conf);
    OPENSSL_free(file->path);
}

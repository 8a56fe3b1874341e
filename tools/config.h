/* OpenSSL's configuration file, as far as it concerns providers. */
#ifndef GM_CONFIG_H
#define GM_CONFIG_H

#include <openssl/conf.h>
#include <stdbool.h>

/* Each name below is NULL if the file does not lead to it. */
typedef struct config {
    char *path;
    CONF *conf;             /* NULL if the file cannot be read or parsed; the error queue then says why */
    const char *init;       /* the section that openssl_conf names */
    const char *node;       /* the section that nodejs_conf names */
    const char *providers;  /* the section that lists the providers */
    const char *gmaccel;    /* our own section */
    const char *algorithms; /* the section that holds default_properties */
    const char *properties; /* the value of default_properties */
} config;

/* Reads the file that other programs would: OPENSSL_CONF, or else OpenSSL's own. */
config config_read(void);
void config_free(config *file);

/* A section's lines. A section that is NULL or absent has none. */
int config_count(const config *file, const char *section);
const CONF_VALUE *config_line(const config *file, const char *section, int index);

/* The value of `name` in that very section, or NULL. */
const char *config_value(const config *file, const char *section, const char *name);

/* The sections to which no chain of names leads from the default one. The caller frees the list but not its names. */
STACK_OF(OPENSSL_CSTRING) * config_unreached(const config *file);

#endif

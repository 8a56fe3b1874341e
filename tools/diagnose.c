#include "diagnose.h"

#include "backend.h"
#include "trial.h"

#include <openssl/err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Below this ratio, timing noise could explain the difference. */
#define CLEARLY_FASTER 1.25

static void problem(const char *cause)
{
    printf("\nProblem: %s\n", cause);
}

/* The first error is the cause. The rest say that its callers failed too. */
static void print_first_error(void)
{
    const char *detail = "";
    unsigned long error = ERR_get_error_all(NULL, NULL, NULL, &detail, NULL);
    const char *reason = ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);
    printf("OpenSSL says: %s%s%s\n", reason ? reason : "error", *detail ? ": " : "", detail);
}

static void begin_cure(const config *file)
{
    printf("Add this at the end of %s:\n", file->path);
}

static void add_line(const char *section, const char *line)
{
    printf("    [%s]\n    %s\n", section, line);
}

static bool unset_or(const char *value, const char *expected)
{
    return !value || strcmp(value, expected) == 0;
}

/* The file's own names for its sections, or else those that gmaccel.cnf uses. */
static const char *initial_section(const config *file)
{
    return file->init ? file->init : "openssl_init";
}

static const char *provider_list(const config *file)
{
    return file->providers ? file->providers : "provider_sect";
}

static const char *property_section(const config *file)
{
    return file->algorithms ? file->algorithms : "evp_properties";
}

static void add_default_provider(const config *file)
{
    const char *section = config_value(file, file->providers, "default");
    if (!section)
        add_line(provider_list(file), "default = default_sect");
    add_line(section ? section : "default_sect", "activate = 1");
}

/* The first provider that a file activates switches off the automatic default one. */
static void keep_default_provider(const config *file)
{
    for (int i = 0; i < config_count(file, file->providers); i++)
        if (config_value(file, config_line(file, file->providers, i)->value, "activate"))
            return;
    add_default_provider(file);
}

/* Keeps the file's other properties. A query may name `provider` only once. */
static void add_preference(const config *file)
{
    if (!file->algorithms)
        add_line(initial_section(file), "alg_section = evp_properties");
    printf("    [%s]\n    default_properties = ", property_section(file));
    for (const char *clause = file->properties; clause && *clause; clause += strspn(clause, ", ")) {
        size_t len = strcspn(clause, ",");
        if (!memmem(clause, len, "provider", strlen("provider")))
            printf("%.*s,", (int)len, clause);
        clause += len;
    }
    puts("?provider=gmaccel");
}

/* A section for Node.js with a list of providers is taken to be as its author wants it. */
static bool leaves_out_node(const config *file)
{
    return !file->node ||
           (strcmp(file->node, initial_section(file)) != 0 && !config_value(file, file->node, "providers"));
}

static void add_node(const config *file)
{
    if (!file->node) {
        printf("    [default]\n    nodejs_conf = %s\n", initial_section(file));
        return;
    }
    printf("    [%s]\n    providers = %s\n", file->node, provider_list(file));
    if (!config_value(file, file->node, "alg_section"))
        printf("    alg_section = %s\n", property_section(file));
}

/* A section pasted at the top of a file takes in the lines that were there. */
static bool diagnose_swallowed(const config *file)
{
    STACK_OF(OPENSSL_CSTRING) *unreached = config_unreached(file);
    const char *section = sk_OPENSSL_CSTRING_pop(unreached);

    while (section && !config_value(file, section, "openssl_conf"))
        section = sk_OPENSSL_CSTRING_pop(unreached);
    sk_OPENSSL_CSTRING_free(unreached);
    if (section) {
        problem("openssl_conf is not in the default section, so nothing is activated.");
        printf("Put a line \"[default]\" where [%s] should end.\n", section);
    }
    return section != NULL;
}

static void diagnose_unlisted(const config *file)
{
    if (!file->init && diagnose_swallowed(file))
        return;
    problem("gmaccel is not in the configuration.");
    begin_cure(file);
    /* gmaccel.cnf would displace sections of other names, and any default_properties. */
    if (unset_or(file->init, "openssl_init") && unset_or(file->node, "openssl_init") &&
        unset_or(file->providers, "provider_sect") && !file->properties) {
        puts("    .include \"" INSTALLED_CNF "\"");
        return;
    }
    if (!file->init)
        add_line("default", "openssl_conf = openssl_init");
    if (!file->providers)
        add_line(initial_section(file), "providers = provider_sect");
    keep_default_provider(file);
    add_line(provider_list(file), "gmaccel = gmaccel_sect");
    add_line("gmaccel_sect", "module = \"" INSTALLED_MODULE "\"\n    activate = 1");
    add_preference(file);
    if (leaves_out_node(file))
        add_node(file);
}

static bool cured_by(const config *file, const char *lines)
{
    if (!trial_load(file, lines))
        return false;
    begin_cure(file);
    add_line(file->gmaccel, lines);
    return true;
}

/* Finds by trial the least change with which the module loads: default settings first, then lesser back ends. */
static void cure_refusal(const config *file)
{
    if (gm_backend_environment()) {
        unsetenv("GMACCEL_BACKEND");
        puts("GMACCEL_BACKEND is set and overrides the file. Correct it or unset it.");
        if (trial_load(file, ""))
            return;
    }
    if (cured_by(file, "backend =") || cured_by(file, "sm4 =") || cured_by(file, "backend =\n    sm4 ="))
        return;
    for (size_t i = 0; i < gm_nbackends; i++) {
        char line[64];
        snprintf(line, sizeof line, "backend = %s", gm_backends[i].name);
        if (cured_by(file, line))
            return;
    }
    puts("No setting helps. Install gmaccel again.");
}

static void diagnose_unloaded(const config *file)
{
    if (!file->gmaccel) {
        diagnose_unlisted(file);
    } else if (trial_load(file, "")) {
        problem("gmaccel is listed but not activated.");
        begin_cure(file);
        keep_default_provider(file);
        add_line(file->gmaccel, "activate = 1");
    } else if (ERR_GET_LIB(ERR_peek_error()) == ERR_LIB_DSO) {
        problem("the module was not found, or is not a provider for this machine.");
        print_first_error();
        begin_cure(file);
        add_line(file->gmaccel, "module = \"" INSTALLED_MODULE "\"");
    } else {
        problem("the module refuses to load.");
        print_first_error();
        cure_refusal(file);
    }
    if (access(INSTALLED_MODULE, R_OK) != 0)
        puts("\nNote: gmaccel is not installed. It belongs at " INSTALLED_MODULE);
}

/* SHA-256 stands for all that gmaccel does not offer. "-provider" sets aside what default_properties says of it. */
static bool others_work(const config *file)
{
    if (host_server(OSSL_OP_DIGEST, "SHA2-256", NULL))
        return true;
    if (host_server(OSSL_OP_DIGEST, "SHA2-256", "-provider")) {
        problem("the provider property lacks its \"?\", so hashes, random numbers and other ciphers fail.");
        begin_cure(file);
        add_preference(file);
    } else if (!OSSL_PROVIDER_available(NULL, "default")) {
        problem("the default provider is not active, so hashes, random numbers and other ciphers fail.");
        begin_cure(file);
        add_default_provider(file);
    } else {
        problem("default_properties asks for what no active provider has, so nothing works.");
    }
    return false;
}

static bool serves_sm4(const config *file, const OSSL_PROVIDER *gmaccel)
{
    if (!host_server(OSSL_OP_CIPHER, "ZUC-128", "provider=gmaccel")) {
        problem("default_properties rules gmaccel out. It has no property but provider=gmaccel; it is not FIPS.");
        return false;
    }
    if (!host_offers_sm4(gmaccel) || host_server(OSSL_OP_CIPHER, "SM4-CTR", NULL) == gmaccel)
        return true;
    problem("another provider serves SM4, because the property that prefers gmaccel is missing.");
    begin_cure(file);
    add_preference(file);
    return false;
}

bool diagnose(const config *file, const OSSL_PROVIDER *gmaccel)
{
    if (!gmaccel) {
        diagnose_unloaded(file);
        return false;
    }
    return others_work(file) && serves_sm4(file, gmaccel);
}

void diagnose_rejected(const config *file)
{
    bool unreadable = !file->conf && (ERR_SYSTEM_ERROR(ERR_peek_error()) || !ERR_peek_error());
    problem(unreadable ? "the configuration file cannot be read." : "OpenSSL rejects the configuration.");
    print_first_error();
    if (unreadable)
        puts("Create it, or set OPENSSL_CONF to " INSTALLED_CNF);
}

/* Including gmaccel.cnf silently cuts off a file's own sections if they have other names than the usual ones. */
static void warn_if_cut_off(const config *file)
{
    static const char *const SETTINGS[] = {"activate", "default_properties", "ssl_conf"};
    STACK_OF(OPENSSL_CSTRING) *unreached = config_unreached(file);

    for (int i = 0; i < sk_OPENSSL_CSTRING_num(unreached); i++) {
        const char *section = sk_OPENSSL_CSTRING_value(unreached, i);
        for (size_t j = 0; j < sizeof SETTINGS / sizeof *SETTINGS; j++)
            if (config_value(file, section, SETTINGS[j]))
                printf("\nWarning: %s in [%s] has no effect, since nothing leads to that section.\n"
                       "If gmaccel.cnf displaced it, remove the .include line and run this again.\n",
                       SETTINGS[j], section);
    }
    sk_OPENSSL_CSTRING_free(unreached);
}

void diagnose_warnings(const config *file, host_speeds speeds)
{
    warn_if_cut_off(file);
    if (speeds.gmaccel > 0 && !(file->properties && strstr(file->properties, "gmaccel"))) {
        puts("\nWarning: gmaccel serves SM4 only because it was activated first.");
        begin_cure(file);
        add_preference(file);
    }
    if (speeds.gmaccel > 0 && speeds.builtin > CLEARLY_FASTER * speeds.gmaccel && file->gmaccel) {
        puts("\nWarning: OpenSSL's own SM4 is faster on this CPU. You can leave SM4 to it and keep ZUC and uBlock.");
        begin_cure(file);
        add_line(file->gmaccel, "sm4 = off");
    }
    if (leaves_out_node(file)) {
        puts("\nWarning: Node.js reads a section of its own, and will not use gmaccel.");
        begin_cure(file);
        add_node(file);
    }
}

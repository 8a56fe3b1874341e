/* Project Wycheproof's SM4-GCM and SM4-CCM cases, from the folder that GMACCEL_WYCHEPROOF names. */
#include <stdio.h>
#include <stdlib.h>

#include <openssl/err.h>
#include <openssl/proverr.h>

#include "support/data.h"
#include "support/kat.h"
#include "support/stream.h"
#include "support/walk.h"

enum { GCM_MAX_IV_LEN = 128 };

static void run_case(const algorithm *a, const stanza *v)
{
    message m = message_new(a, stanza_len(v, "msg"), stanza_len(v, "aad"));

    stanza_bytes(v, "key", m.key, a->key_len);
    stanza_bytes(v, "aad", m.aad, m.aad_len);
    stanza_bytes(v, "msg", m.plaintext, m.len);
    stanza_bytes(v, "ct", m.ciphertext, m.len);
    m.iv_len = stanza_bytes(v, "iv", m.iv, MESSAGE_MAX_IV_LEN);
    m.tag_len = stanza_bytes(v, "tag", m.tag, MESSAGE_MAX_TAG_LEN);
    m.decrypt = true;

    stream s = stream_new(&m);

    if (strcmp(stanza_text(v, "result"), "valid") != 0) {
        check(!(stream_start(&s) && stream_finish(&s)));
        ERR_clear_error();
    } else if (m.iv_len > GCM_MAX_IV_LEN) { /* valid, but past the limit that we share with the default provider */
        check_refused(stream_start(&s), PROV_R_INVALID_IV_LENGTH, "128");
    } else {
        check_whole(&m);
    }
    stream_free(&s);
    message_free(&m);
}

/* The files have a field to a line, and "result" ends a case. Their own count shows that none was missed. */
static void run_file(const test_host *host, const char *name, const char *file_name)
{
    algorithm a = algorithm_named(host, name);
    char path[4096], *line = NULL;
    size_t capacity = 0, ncases = 0, nrun = 0;
    stanza v = {0};

    (void)snprintf(path, sizeof path, "%s/%s", getenv("GMACCEL_WYCHEPROOF"), file_name);
    describe_case("%s", path);
    FILE *file = fopen(path, "r");

    check(file);
    while (getline(&line, &capacity, file) > 0) {
        char *rest = NULL;
        const char *field = strtok_r(line, " \":,\r\n", &rest), *value = strtok_r(NULL, " \":,\r\n", &rest);

        if (!field)
            continue;
        if (value && strcmp(field, "numberOfTests") == 0)
            ncases = strtoul(value, NULL, 10);
        if (strcmp(field, "tcId") == 0 || v.nfields > 0)
            stanza_add(&v, field, value ? value : "");
        if (strcmp(field, "result") == 0) {
            describe_case("%s, case %s", file_name, stanza_text(&v, "tcId"));
            run_case(&a, &v);
            stanza_clear(&v);
            nrun++;
        }
    }
    free(line);
    check(fclose(file) == 0);
    check(nrun > 0 && nrun == ncases);
    print_message("%zu cases\n", nrun);
}

static void sm4_gcm(void **state)
{
    run_file(*state, "SM4-GCM", "sm4_gcm_test.json");
}

static void sm4_ccm(void **state)
{
    run_file(*state, "SM4-CCM", "sm4_ccm_test.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(sm4_gcm), cmocka_unit_test(sm4_ccm)};
    const char *folder = getenv("GMACCEL_WYCHEPROOF");

    if (!folder || !*folder) {
        print_message(
            "skipped: GMACCEL_WYCHEPROOF does not name the folder of sm4_gcm_test.json and sm4_ccm_test.json\n");
        return EXIT_SKIPPED;
    }
    return run_on_every_backend(tests, GM_COUNT(tests));
}

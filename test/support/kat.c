#include "kat.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "data.h"
#include "model.h"

static const char *keep(stanza *v, const char *text)
{
    size_t size = strlen(text) + 1;

    check(size <= sizeof v->text - v->text_len);
    v->text_len += size;
    return memcpy(v->text + v->text_len - size, text, size);
}

void stanza_add(stanza *v, const char *name, const char *value)
{
    check(v->nfields < STANZA_MAX_FIELDS);
    v->names[v->nfields] = keep(v, name);
    v->values[v->nfields++] = keep(v, value);
}

void stanza_clear(stanza *v)
{
    v->nfields = v->text_len = 0;
}

static bool read_stanza(FILE *file, stanza *v)
{
    char *line = NULL;
    size_t capacity = 0;

    stanza_clear(v);
    while (getline(&line, &capacity, file) > 0 && (line[0] != '\n' || v->nfields == 0)) {
        char *equals = strstr(line, " =");

        if (line[0] == '#' || line[0] == '\n')
            continue;
        check(equals);
        line[strcspn(line, "\n")] = '\0';
        *equals = '\0';
        stanza_add(v, line, equals + 2 + strspn(equals + 2, " "));
    }
    free(line);
    return v->nfields > 0;
}

void for_each_stanza(const test_host *host, const char *pattern, const char *field,
                     void (*test)(const test_host *, const stanza *))
{
    char path[4096];
    glob_t found;
    size_t nrun = 0;

    (void)snprintf(path, sizeof path, "%s/%s", KAT_DIR, pattern);
    check(glob(path, 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *file = fopen(found.gl_pathv[i], "r");
        stanza v = {0};

        check(file);
        while (read_stanza(file, &v)) {
            if (stanza_text(&v, field)) {
                describe_case("%s: %s: %s", strrchr(found.gl_pathv[i], '/') + 1, v.values[0],
                              stanza_text(&v, "Source"));
                test(host, &v);
                nrun++;
            }
        }
        check(fclose(file) == 0);
    }
    globfree(&found);
    check(nrun > 0);
    print_message("%zu vectors with %s\n", nrun, field);
}

const char *stanza_text(const stanza *v, const char *name)
{
    for (size_t i = 0; i < v->nfields; i++)
        if (strcmp(v->names[i], name) == 0)
            return v->values[i];
    return NULL;
}

uint64_t stanza_number(const stanza *v, const char *name)
{
    const char *text = stanza_text(v, name);

    return text ? strtoull(text, NULL, strcmp(name, "Count") == 0 ? 16 : 10) : 0;
}

size_t stanza_bytes(const stanza *v, const char *name, uint8_t *out, size_t capacity)
{
    const char *text = stanza_text(v, name);

    return text ? from_hex(out, capacity, text) : 0;
}

size_t stanza_len(const stanza *v, const char *name)
{
    const char *text = stanza_text(v, name);

    return text ? strlen(text) / 2 : 0;
}

static unsigned spare_bits(const stanza *v, const char *name)
{
    return -stanza_number(v, name) % 8;
}

static void check_ciphertext(const stanza *v, const message *m, size_t offset)
{
    uint8_t expected[32], digest[32];

    if (stanza_bytes(v, "CiphertextSHA256", expected, sizeof expected)) {
        check_ok(EVP_Q_digest(NULL, "SHA256", NULL, m->ciphertext, m->len, digest, NULL));
        check_bytes(digest, expected, sizeof digest);
    } else {
        check(stanza_bytes(v, "Ciphertext", m->out, m->len) == m->len - offset);
        check_bytes(m->ciphertext + offset, m->out, m->len - offset);
    }
}

message stanza_message(const stanza *v, const algorithm *a)
{
    const char *input = a->mac ? "Input" : "Plaintext", *standard = stanza_text(v, "XTSStandard");
    size_t offset = stanza_number(v, "Offset"), pattern_len = stanza_number(v, "PatternBytes");
    message m = message_new(a, offset + pattern_len + stanza_len(v, input), stanza_len(v, "AAD"));

    check(stanza_bytes(v, "Key", m.key, MESSAGE_MAX_KEY_LEN) == a->key_len);
    m.iv_len = stanza_bytes(v, "IV", m.iv, MESSAGE_MAX_IV_LEN);
    if (a->key_len == 16 && stanza_text(v, "Count") && a->cipher)
        m.iv_len = 5; /* EEA3 takes only these bytes of the generator's IV */
    stanza_bytes(v, "AAD", m.aad, m.aad_len);
    stanza_bytes(v, input, m.plaintext + offset, m.len - offset);
    for (size_t i = 0; i < pattern_len; i++)
        m.plaintext[i] = (uint8_t)(i % 251);
    m.tag_len = stanza_bytes(v, a->mac ? "Output" : "Tag", m.tag_out, MESSAGE_MAX_TAG_LEN);
    m.in_bits = stanza_text(v, "Bits") || stanza_text(v, "AADBits");
    m.spare_bits = spare_bits(v, "Bits");
    m.aad_spare_bits = spare_bits(v, "AADBits");
    m.ieee = standard && strcmp(standard, "IEEE") == 0;

    model_answer(&m);
    check_bytes(m.tag, m.tag_out, m.tag_len);
    if (a->cipher)
        check_ciphertext(v, &m, offset);
    return m;
}

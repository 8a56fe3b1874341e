/* Reads the files of test/kat, whose format is in the README there. */
#ifndef TEST_KAT_H
#define TEST_KAT_H

#include "message.h"

enum { STANZA_MAX_FIELDS = 20, STANZA_MAX_LEN = 1 << 15 };

typedef struct stanza {
    const char *names[STANZA_MAX_FIELDS], *values[STANZA_MAX_FIELDS];
    size_t nfields, text_len;
    char text[STANZA_MAX_LEN];
} stanza;

void stanza_add(stanza *v, const char *name, const char *value);
void stanza_clear(stanza *v);

/* Runs `test` on each stanza of the files that match the pattern and have this field, of which there must be one. */
void for_each_stanza(const test_host *host, const char *pattern, const char *field,
                     void (*test)(const test_host *, const stanza *));

/* An absent field is NULL, zero, or no bytes. */
const char *stanza_text(const stanza *v, const char *name);
uint64_t stanza_number(const stanza *v, const char *name);
size_t stanza_len(const stanza *v, const char *name);
size_t stanza_bytes(const stanza *v, const char *name, uint8_t *out, size_t capacity);

/* The message of a Cipher or MAC stanza for the algorithm that it names. Where a stanza gives a digest or a part of
 * the ciphertext, the model supplies the whole; either way the model must agree with the stanza. */
message stanza_message(const stanza *v, const algorithm *a);

#endif

/* A message for any cipher or MAC: its inputs, its answer, and room to run it in. */
#ifndef TEST_MESSAGE_H
#define TEST_MESSAGE_H

#include "algorithm.h"

enum {
    MESSAGE_MAX_KEY_LEN = 64,
    MESSAGE_MAX_IV_LEN = 272,
    MESSAGE_MAX_TAG_LEN = 32,
    UNWRITTEN = 0xa5, /* what an output holds before a run */
};

typedef struct message {
    const algorithm *algorithm;
    uint8_t *key, *iv, *aad, *plaintext;
    size_t iv_len, aad_len, len, tag_len;
    bool in_bits; /* the lengths are given in bits, leaving out these spare ones */
    unsigned spare_bits, aad_spare_bits;
    bool ieee; /* XTS's convention */

    uint8_t *ciphertext, *tag;

    /* How it is run. A test may point a copy of the message at buffers of its own. */
    bool decrypt;
    uint8_t *in, *out, *tag_out;
} message;

/* Random, in the lengths of its IV and tag too, and with no answer yet. Only an AEAD gets the AAD. */
message message_new(const algorithm *a, size_t len, size_t aad_len);
message message_new_bits(const algorithm *a, uint64_t nbits, uint64_t aad_nbits);
void message_free(const message *m);

/* Gives it a random IV that is valid at this length. */
void message_new_iv(message *m, size_t iv_len);

uint64_t message_nbits(const message *m);
uint64_t message_aad_nbits(const message *m);

/* Fills `in` for the direction, and `out` and `tag_out` with UNWRITTEN or the tag to check. */
void message_prepare(const message *m);

/* Checks `out` and `tag_out` against the answer. */
void message_check(const message *m);

/* Names it as the case under way. */
void message_describe(const message *m, const char *how, size_t number);

#endif

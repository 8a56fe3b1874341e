/* A message on its way through EVP, by the same calls for a cipher and a MAC. Those that return int give what EVP gave,
 * for check_ok() or check_refused(). */
#ifndef TEST_STREAM_H
#define TEST_STREAM_H

#include <openssl/params.h>

#include "message.h"

#define PARAMS(...) ((OSSL_PARAM[]){__VA_ARGS__, OSSL_PARAM_END})
#define NUMBER(name, value) OSSL_PARAM_uint64(name, &(uint64_t){value})
#define OCTETS(name, bytes, len) OSSL_PARAM_octet_string(name, (void *)(bytes), len)

typedef struct stream {
    const message *message; /* may be changed between messages */
    EVP_CIPHER_CTX *cipher;
    EVP_MAC_CTX *mac;
    size_t nin, nout;
} stream;

/* A context with nothing set, but padding off. */
stream stream_new(const message *m);
stream stream_copy(const stream *s);
void stream_free(const stream *s);

int stream_set(const stream *s, const OSSL_PARAM *params);
int stream_get(const stream *s, OSSL_PARAM *params);

/* Sets what the message needs other than key and IV: the lengths of IV and tag, bit lengths, XTS's convention. */
int stream_configure(const stream *s);

/* One init, which does not name the cipher, and a return to the start of the message. Any argument may be NULL. */
int stream_init(stream *s, const uint8_t *key, const uint8_t *iv, const OSSL_PARAM *params);

/* Passes the AAD, in two pieces where the mode allows, and CCM's message length. Does nothing but for an AEAD. */
int stream_feed_aad(const stream *s);

/* Configures, inits with key and IV, and passes the AAD. */
int stream_start(stream *s);

int stream_feed(stream *s, size_t len);

/* Final, with the setting or reading of the tag. */
int stream_final(stream *s);

/* Feeds the rest of the message, and finishes. */
int stream_finish(stream *s);

/* Finishes, and checks the answer. */
void stream_check(stream *s);

/* Checks a whole run, in each direction, in two updates that meet at `cut`. */
void check_cut(const message *m, size_t cut);
void check_whole(const message *m);

/* Reads a parameter as a string and as a pointer. */
void check_octets(const stream *s, const char *name, const uint8_t *expected, size_t len);

/* Takes what the message's own algorithm gives as its answer. */
void answer_by_evp(const message *m);

#endif

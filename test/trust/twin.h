/* Two EVP contexts of one cipher, gmaccel's and the default provider's, that get the same calls. Each function fails
 * the test unless the two agree in result, error, output and every parameter that can be read, and returns whether the
 * call succeeded. */
#ifndef TRUST_TWIN_H
#define TRUST_TWIN_H

#include "support/host.h"

enum { TWIN_MAX_LEN = 2200 };

typedef struct twin {
    EVP_CIPHER *cipher[2];
    EVP_CIPHER_CTX *ctx[2];
    uint8_t out[TWIN_MAX_LEN + 2 * EVP_MAX_BLOCK_LENGTH]; /* of the last call */
    size_t out_len;
    bool iv_is_random; /* so that the two differ in it */
} twin;

typedef enum { APART, IN_PLACE, NO_OUTPUT } placement;

/* False if the default provider has no such cipher. */
bool twin_open(twin *t, const test_host *host, const char *name);
void twin_close(twin *t);

/* How much of a refused init took effect is not compared, so the next call must be an init that names the cipher. */
bool twin_init(twin *t, bool naming_cipher, const uint8_t *key, const uint8_t *iv, int encrypt);
bool twin_update(twin *t, placement where, const uint8_t *in, size_t len);
bool twin_one_shot(twin *t, placement where, const uint8_t *in, size_t len);
bool twin_final(twin *t);
bool twin_copy(twin *t);
bool twin_padding(twin *t, bool padding);
bool twin_set(twin *t, OSSL_PARAM param);
bool twin_get(twin *t, const char *name, size_t len);
/* `bytes` is len long, or an IV's length if len is -1, or NULL. */
bool twin_ctrl(twin *t, int command, int len, const uint8_t *bytes);

#endif

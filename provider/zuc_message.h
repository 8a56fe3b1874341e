/*
 * The rules that every ZUC cipher and MAC follows: how a key, an IV and a length in bits come together into a message,
 * and that an IV serves one message only. Whatever fails raises its error.
 */
#ifndef GM_ZUC_MESSAGE_H
#define GM_ZUC_MESSAGE_H

#include "context.h"

#define GM_PARAM_COUNT "count"
#define GM_PARAM_BEARER "bearer"
#define GM_PARAM_DIRECTION "direction"
#define GM_PARAM_EXTRA_IV "extra-iv"
#define GM_PARAM_BITS "bits"
#define GM_PARAM_AAD_BITS "aad-bits"

#define GM_ZUC_SETTABLE                                                                                        \
    OSSL_PARAM_uint64(GM_PARAM_BITS, NULL), OSSL_PARAM_uint32(GM_PARAM_COUNT, NULL), GM_UINT(GM_PARAM_BEARER), \
        GM_UINT(GM_PARAM_DIRECTION), GM_OCTETS(GM_PARAM_EXTRA_IV)

enum { GM_IV_TAIL_LEN = 7 }; /* what ZUC-256-IVTAIL carries after its key */

/* The text or the associated data of one message. */
typedef struct gm_bit_string {
    bool declared; /* else it is whole bytes, and as many as come */
    uint64_t nbits, taken_len;
} gm_bit_string;

typedef struct gm_zuc_message {
    gm_context ctx;
    enum { GM_NO_IV, GM_IV_WAITING, GM_IN_MESSAGE } state;
    bool has_key;
    uint8_t key[GM_ZUC_MAX_KEY_LEN + GM_IV_TAIL_LEN], iv[GM_ZUC_MAX_IV_LEN];
    size_t iv_len, tag_len;
    gm_zuc_iv_fields fields;
    gm_bit_string text, aad;
} gm_zuc_message;

/* A gm_kind's set_up() and init(). The length of the key has been checked. */
void gm_zuc_message_set_up(gm_context *ctx);
bool gm_zuc_message_init(gm_context *ctx, const uint8_t *key, const uint8_t *iv, size_t iv_len,
                         const OSSL_PARAM params[]);

/* Takes the parameters of GM_ZUC_SETTABLE and `aad-bits`; a cipher's `ivlen`; and a MAC's `key`, `iv` and `size`. */
bool gm_zuc_message_set_params(gm_zuc_message *m, const OSSL_PARAM params[]);

bool gm_zuc_message_check_iv(const gm_zuc_message *m, const uint8_t *iv, size_t iv_len);

/* Checks that there is a key and an IV, and that the string has room for len more bytes. It changes nothing. */
bool gm_zuc_message_check_data(const gm_zuc_message *m, const gm_bit_string *string, size_t len);

/* After that check: if the message has not begun, begins it, loads the generator and returns true. */
bool gm_zuc_message_begin(gm_zuc_message *m, gm_zuc *zuc);

/* Counts len checked bytes into the string, and returns how many of their bits belong to it. */
uint64_t gm_bit_string_take(gm_bit_string *string, size_t len);

/* Checks that the string has had all the bytes that were declared. */
bool gm_zuc_message_check_complete(const gm_zuc_message *m, const gm_bit_string *string);

/* The checks before a final. If the message is short, that ends it. */
bool gm_zuc_message_check_final(gm_zuc_message *m);

/* Spends the IV and clears the lengths. */
void gm_zuc_message_end(gm_zuc_message *m);

#endif

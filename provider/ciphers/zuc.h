/* The head of a ZUC cipher's context, which NCA6 and the pipelines build on. */
#ifndef GM_CIPHERS_ZUC_H
#define GM_CIPHERS_ZUC_H

#include "ciphers/cipher.h"
#include "zuc_message.h"

typedef struct gm_zuc_cipher {
    gm_zuc_message message;
    gm_zuc zuc;
} gm_zuc_cipher;

/* Encrypts or decrypts len bytes, of which nbits bits count, and clears the spare bits. */
void gm_zuc_cipher_xor(gm_zuc_cipher *c, uint8_t *out, const uint8_t *in, size_t len, uint64_t nbits);

#endif

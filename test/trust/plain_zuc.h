/* ZUC-128 as its specification states it, a word at a time. It shares no code or table with the kernels. */
#ifndef TRUST_PLAIN_ZUC_H
#define TRUST_PLAIN_ZUC_H

#include <stdint.h>

typedef struct plain_zuc {
    uint32_t s[16], r1, r2;
    unsigned first; /* where cell 0 is */
    uint8_t s0[256], s1[256];
} plain_zuc;

void plain_zuc_start(plain_zuc *zuc, const uint8_t key[16], const uint8_t iv[16]);
uint32_t plain_zuc_word(plain_zuc *zuc);

#endif

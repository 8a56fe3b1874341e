/* Ciphers and MACs under one description, so that a test can walk all that the provider lists. */
#ifndef TEST_ALGORITHM_H
#define TEST_ALGORITHM_H

#include "host.h"

/* Sets of lengths: bit n stands for n bytes. */
#define LEN(n) ((uint64_t)1 << (n))
#define LENS(from, to) (2 * LEN(to) - LEN(from))

typedef struct algorithm {
    const char *name;
    EVP_CIPHER *cipher; /* one of these two is NULL */
    EVP_MAC *mac;
    int mode; /* EVP_CIPH_CBC_MODE and so on, for SM4 and uBlock */
    bool zuc;
    bool aead;
    bool one_update; /* a message cannot come in pieces */
    size_t key_len;
    size_t block_len;         /* of the block cipher underneath; 16 for ZUC */
    size_t unit_len, min_len; /* what an unpadded message's length must be a multiple of, and at least */
    size_t batch_len;         /* what the back end's widest path takes at once */
    uint64_t iv_lens, tag_lens;
} algorithm;

size_t algorithm_count(const test_host *host);
algorithm algorithm_at(const test_host *host, size_t index);
algorithm algorithm_named(const test_host *host, const char *name);

bool algorithm_is(const algorithm *a, const char *name);
bool algorithm_is_aead(const algorithm *a);
bool algorithm_streams(const algorithm *a);
bool algorithm_is_zuc(const algorithm *a);
bool algorithm_is_3gpp(const algorithm *a); /* its IV can be given as count, bearer and direction */

/* Runs `test` on each algorithm that `wanted` accepts, of which there must be one. NULL accepts all. */
void for_each_algorithm(const test_host *host, bool (*wanted)(const algorithm *), void (*test)(const algorithm *));

bool len_in(size_t len, uint64_t lens);
size_t random_len_in(uint64_t lens);

#endif

/* Every use that can be made of an algorithm, for the checks that watch the code while it runs. What an algorithm
 * offers is learnt by asking it, so a new row in the provider's tables needs nothing here. */
#ifndef TRUST_WORKLOAD_H
#define TRUST_WORKLOAD_H

#include "core.h"

enum { MAX_MESSAGE_LEN = 20000 };

typedef struct workload {
    uint8_t key[MAX_KEY_LEN];
    uint8_t data[MAX_MESSAGE_LEN];
    /* If set, is shown each output or tag of a message that is not empty. Its first byte depends on key and data. */
    void (*observe)(const uint8_t *output, size_t message_len);
    bool without_tls_records;
    size_t nallocations_by_data; /* counts those made by updates and finals */
} workload;

/* The shapes of message: lengths around each batch size, with varying IV lengths, tag lengths and spare bits. */
extern const size_t nshapes;

/* Encrypts, decrypts and decrypts a damaged message, or computes a tag, moving to a copy of the context in
 * mid-message. Then does the same with TLS records and pipelines, where the algorithm has them. Returns false at the
 * first call that should have succeeded and did not, having freed its contexts. It branches on no key or data. */
bool run_workload(workload *work, const core_algorithm *a, size_t shape_index);

/* The same for libgmaccel, with batches of several sizes. False if there is no such algorithm. */
bool run_library_workload(workload *work, int algorithm_number);

#endif

/*
 * The algorithms as their standards state them, slowly. The back ends share their mode and MAC code, so comparing them
 * with each other would miss its faults. The models share only the S-boxes and the portable block functions with the
 * product, and every known answer is run through them too.
 */
#ifndef TEST_MODEL_H
#define TEST_MODEL_H

#include "message.h"

/* Computes the message's ciphertext and tag. */
void model_answer(const message *m);

/* message_new(), with its answer. */
message answered_message(const algorithm *a, size_t len, size_t aad_len);

/* The halves of model_answer(). For GCM's ciphertext or NIA6's message, NULL stands for zeros of any length. */
void model_block_mode(const message *m);
void model_zuc(const message *m);

/* Gives a GCM message the 16-byte IV whose first counter block is j0. */
void model_gcm_iv_for(message *m, const uint8_t j0[16]);

/* Adds n to a big-endian counter, modulo its size. */
void counter_add(uint8_t *counter, size_t len, uint64_t n);

#endif

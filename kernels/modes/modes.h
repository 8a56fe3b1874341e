/*
 * The unauthenticated modes, for any block cipher. Lengths are bytes. `out` may be `in`, or start before it.
 * No branch or address depends on the key or the data.
 */
#ifndef GM_MODES_H
#define GM_MODES_H

#include "block.h"

/* The modes prepare a chunk's counters or masks on the stack, and a block kernel then does the rest in one call. */
enum { GM_CHUNK_LEN = 4096, GM_CHUNK_SLACK = 256 };

/* That preparation, which has to be vector code to keep up. */
typedef struct gm_mode_kernel {
    void (*xor_bytes)(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t len);
    /* These write len bytes of whole blocks, or more within GM_CHUNK_SLACK. Only the last four bytes of a counter
     * count. */
    void (*counters)(uint8_t *out, const uint8_t *first, size_t block_len, size_t len);
    void (*tweaks)(uint8_t *out, const uint8_t first[16], bool gb, size_t len);
} gm_mode_kernel;

extern const gm_mode_kernel gm_modes_portable, gm_modes_avx2, gm_modes_vaes, gm_modes_avx512, gm_modes_neon;

/* Whole blocks. iv becomes the next chaining value. With a NULL `out`, encryption is a CBC-MAC. */
void gm_cbc_encrypt(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len);
void gm_cbc_decrypt(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len);

/* Where a stream mode has got to. The message may come in pieces of any length. */
typedef struct gm_stream {
    uint8_t iv[GM_MAX_BLOCK_LEN];        /* the next counter, or the feedback register */
    uint8_t keystream[GM_MAX_BLOCK_LEN]; /* CTR's, for an unfinished block */
    size_t used;                         /* the bytes of that block that are done */
    bool secret_counter;                 /* CTR must then wipe its copies of the counter */
} gm_stream;

void gm_cfb(gm_block *block, gm_stream *stream, bool encrypt, uint8_t *out, const uint8_t *in, size_t len);
void gm_ofb(gm_block *block, gm_stream *stream, uint8_t *out, const uint8_t *in, size_t len);

/* The whole block counts, and the counter is taken to be public. */
void gm_ctr(gm_block *block, gm_stream *stream, uint8_t *out, const uint8_t *in, size_t len);

/* Only the last four bytes count, and the counter may be secret. */
void gm_ctr32(gm_block *block, gm_stream *stream, uint8_t *out, const uint8_t *in, size_t len);

/* As either of those at the start of an AEAD's message: the first block of keystream goes to tag_mask, out of the same
 * batch as the blocks after it. */
void gm_ctr_start(gm_block *block, gm_stream *stream, bool wrap32, uint8_t *tag_mask, uint8_t *out, const uint8_t *in,
                  size_t len);

/* One data unit of 16 bytes or more, with ciphertext stealing. `gb` picks GB/T 17964-2021 over IEEE 1619. */
void gm_xts(gm_block *data_key, gm_block *tweak_key, bool encrypt, bool gb, const uint8_t iv[16], uint8_t *out,
            const uint8_t *in, size_t len);

/* For the modes themselves. Writes the block before each of in's, starting with iv, and leaves the last one in iv. */
GM_INLINE void gm_shift_in(uint8_t *previous, uint8_t *iv, const uint8_t *in, size_t len, size_t block_len)
{
    gm_copy_block(previous, iv, block_len);
    memcpy(previous + block_len, in, (size_t)gm_pin64(len - block_len)); /* or GCC inlines a slow REP MOVS */
    gm_copy_block(iv, in + len - block_len, block_len);
}

#endif

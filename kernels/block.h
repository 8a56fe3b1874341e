/* A block cipher, as the modes see it. */
#ifndef GM_BLOCK_H
#define GM_BLOCK_H

#include "backend.h"

enum { GM_MAX_BLOCK_LEN = 32 };

typedef struct gm_block gm_block;

/* out = cipher(in) ^ mask on independent blocks; a NULL mask is zeros. The mask is what fuses CTR, CFB, XTS and CBC
 * decryption with the cipher. */
typedef void gm_parallel_fn(gm_block *block, uint8_t *out, const uint8_t *in, const uint8_t *mask, size_t len);

/* A mode in which each block waits for the last. It leaves the next chaining value in iv. */
typedef void gm_serial_fn(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len);

/* Lengths are whole blocks, in bytes. No pointer needs alignment. `out` may be `in` or `mask`, or start before them. */
typedef struct gm_block_kernel {
    const char *backend;
    bool constant_time;
    size_t batch_nblocks; /* what the widest path takes at once; narrower paths take a half, a quarter, and so on */
    void (*set_key)(gm_block *block, const uint8_t *key);
    gm_parallel_fn *encrypt;
    gm_parallel_fn *decrypt;
    /* Optional: the modes build these from `encrypt` where they are NULL. */
    gm_serial_fn *cbc_encrypt; /* with a NULL `out`, a CBC-MAC */
    gm_serial_fn *cfb_encrypt;
    gm_serial_fn *ofb;
} gm_block_kernel;

/* The first member of each cipher's key object, which holds no pointer into itself. */
struct gm_block {
    const gm_block_kernel *kernel;
    const struct gm_mode_kernel *modes;
    unsigned block_len, key_len;
    size_t used_len; /* how much of the object has ever been written: all that a copy or a wipe must cover */
};

GM_INLINE void gm_copy_block(uint8_t *to, const uint8_t *from, size_t block_len)
{
    memcpy(to, from, 16);
    if (block_len == 32)
        memcpy(to + 16, from + 16, 16);
}

#endif

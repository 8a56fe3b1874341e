/* CFB and OFB. In an unfinished block, the register holds the keystream, with CFB's ciphertext written over it. */
#include "modes/modes.h"

typedef enum { CFB_ENCRYPT, CFB_DECRYPT, OFB } feedback;

/* Takes as much as the current block has room for, and returns how much that was. */
static size_t within_block(gm_block *block, gm_stream *stream, feedback mode, uint8_t *out, const uint8_t *in,
                           size_t len)
{
    size_t n = gm_min(len, block->block_len - stream->used);
    uint8_t *keystream = stream->iv + stream->used;

    if (stream->used == 0)
        block->kernel->encrypt(block, stream->iv, stream->iv, NULL, block->block_len);
    if (mode == CFB_DECRYPT) {
        for (size_t i = 0; i < n; i++) {
            uint8_t ciphertext = in[i];
            out[i] = ciphertext ^ keystream[i];
            keystream[i] = ciphertext;
        }
    } else {
        gm_xor(out, in, keystream, n);
        if (mode == CFB_ENCRYPT)
            memcpy(keystream, out, n);
    }
    stream->used = (stream->used + n) & (block->block_len - 1);
    return n;
}

static void cfb_decrypt(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len)
{
    _Alignas(64) uint8_t previous[GM_CHUNK_LEN];

    for (size_t at = 0; at < len; at += GM_CHUNK_LEN) {
        size_t n = gm_min(len - at, GM_CHUNK_LEN);

        gm_shift_in(previous, iv, in + at, n, block->block_len);
        block->kernel->encrypt(block, out + at, previous, in + at, n);
    }
}

static void run(gm_block *block, gm_stream *stream, feedback mode, gm_serial_fn *whole_blocks, uint8_t *out,
                const uint8_t *in, size_t len)
{
    for (size_t at = 0, n; at < len; at += n) {
        n = (len - at) & -(size_t)block->block_len;
        if (whole_blocks && n && !stream->used)
            whole_blocks(block, stream->iv, out + at, in + at, n);
        else
            n = within_block(block, stream, mode, out + at, in + at, len - at);
    }
}

void gm_cfb(gm_block *block, gm_stream *stream, bool encrypt, uint8_t *out, const uint8_t *in, size_t len)
{
    if (encrypt)
        run(block, stream, CFB_ENCRYPT, block->kernel->cfb_encrypt, out, in, len);
    else
        run(block, stream, CFB_DECRYPT, cfb_decrypt, out, in, len);
}

void gm_ofb(gm_block *block, gm_stream *stream, uint8_t *out, const uint8_t *in, size_t len)
{
    run(block, stream, OFB, block->kernel->ofb, out, in, len);
}

#include "modes/modes.h"

/* Writes up to len bytes of counters and advances past them. A counter that is wider than 32 bits stops at a carry out
 * of them. Returns the length written. */
GM_INLINE size_t next_counters(const gm_block *block, uint8_t *counter, bool wrap32, uint8_t *out, size_t len)
{
    unsigned shift = block->block_len == 32 ? 5 : 4;
    uint8_t *low = counter + block->block_len - 4;
    uint32_t first = gm_load_be32(low), nblocks = (uint32_t)(len >> shift);
    bool carry = !wrap32 && (uint32_t)(first + nblocks) < first;

    if (carry)
        nblocks = -first;
    block->modes->counters(out, counter, block->block_len, (size_t)nblocks << shift);
    gm_store_be32(low, first + nblocks);
    while (carry && low > counter)
        carry = ++*--low == 0;
    return (size_t)nblocks << shift;
}

/* A tag mask and an unfinished last block are made along with the whole blocks: a batch costs what one block does. */
static void ctr(gm_block *block, gm_stream *stream, bool wrap32, uint8_t *tag_mask, uint8_t *out, const uint8_t *in,
                size_t len)
{
    _Alignas(64) uint8_t buffer[GM_CHUNK_LEN + GM_CHUNK_SLACK];
    size_t block_len = block->block_len, at = 0;

    if (stream->used) {
        at = gm_min(len, block_len - stream->used);
        gm_xor(out, in, stream->keystream + stream->used, at);
        stream->used = (stream->used + at) & (block_len - 1);
    }
    while (at < len || tag_mask) {
        size_t skip = tag_mask ? block_len : 0, rest = len - at;
        size_t wanted = (skip + gm_min(rest, GM_CHUNK_LEN - skip) + block_len - 1) & -block_len;
        size_t made = next_counters(block, stream->iv, wrap32, buffer, wanted);

        if (!tag_mask && made <= rest) {
            block->kernel->encrypt(block, out + at, buffer, in + at, made);
            if (stream->secret_counter)
                gm_wipe(buffer, made + GM_CHUNK_SLACK);
            at += made;
            continue;
        }
        block->kernel->encrypt(block, buffer, buffer, NULL, made);
        if (tag_mask)
            gm_copy_block(tag_mask, buffer, block_len);
        tag_mask = NULL;
        if (rest) {
            size_t n = gm_min(rest, made - skip);

            block->modes->xor_bytes(out + at, in + at, buffer + skip, n);
            gm_copy_block(stream->keystream, buffer + made - block_len, block_len);
            stream->used = n & (block_len - 1);
            at += n;
        }
        gm_wipe(buffer, made + (stream->secret_counter ? GM_CHUNK_SLACK : 0));
    }
}

void gm_ctr(gm_block *block, gm_stream *stream, uint8_t *out, const uint8_t *in, size_t len)
{
    ctr(block, stream, false, NULL, out, in, len);
}

void gm_ctr32(gm_block *block, gm_stream *stream, uint8_t *out, const uint8_t *in, size_t len)
{
    ctr(block, stream, true, NULL, out, in, len);
}

void gm_ctr_start(gm_block *block, gm_stream *stream, bool wrap32, uint8_t *tag_mask, uint8_t *out, const uint8_t *in,
                  size_t len)
{
    stream->used = 0;
    ctr(block, stream, wrap32, tag_mask, out, in, len);
}

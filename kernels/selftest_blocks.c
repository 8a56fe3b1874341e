/*
 * A published vector anchors each cipher. CBC encryption of zeros then goes on from it, and lists blocks of which each
 * is the encryption of the one before: an answer for every parallel path, of any length, that needs no storage.
 * The kernels' helpers for the modes are compared with the portable ones.
 */
#include "modes/modes.h"
#include "selftest.h"
#include "sm4/sm4.h"
#include "ublock/ublock.h"

enum { MAX_BATCH_LEN = 2048 };

/* The key and the plaintext of all four vectors, or their first halves. */
static const uint8_t INPUT[32] = {0x01, 0x23, 0x45, 0x67, 0x89, 0xab, 0xcd, 0xef, 0xfe, 0xdc, 0xba,
                                  0x98, 0x76, 0x54, 0x32, 0x10, 0x00, 0x01, 0x02, 0x03, 0x04, 0x05,
                                  0x06, 0x07, 0x08, 0x09, 0x0a, 0x0b, 0x0c, 0x0d, 0x0e, 0x0f};

static const struct {
    const char *name;
    unsigned block_len, key_len;
    uint64_t ciphertext[4];
} UBLOCK_VECTORS[] = {
    {"uBlock-128-128", 16, 16, {0x32122bedd023c429, 0x023470e1158c147d}},
    {"uBlock-128-256", 16, 32, {0x64accd6e34cac84d, 0x384cd4ba7aeadd19}},
    {"uBlock-256-256", 32, 32, {0xd8e9351c5f4d27ea, 0x842135ca1640ad4b, 0x0ce119bc25c03e7c, 0x329ea8fe93e7bdfe}},
};
static const uint64_t SM4_CIPHERTEXT[4] = {0x681edf34d206965e, 0x86b3e94f536e4246};

typedef struct {
    uint8_t chain[GM_MAX_BLOCK_LEN + MAX_BATCH_LEN], out[MAX_BATCH_LEN];
} buffers;

static bool is_zero(const uint8_t *p, size_t len)
{
    return p[0] == 0 && memcmp(p, p + 1, len - 1) == 0;
}

/* On zeros, all three serial modes give the chain. */
static bool serial_works(gm_block *block, gm_serial_fn *mode, buffers *b)
{
    size_t len = (size_t)2 * block->block_len;
    uint8_t iv[GM_MAX_BLOCK_LEN];

    if (!mode)
        return true;
    gm_copy_block(iv, INPUT, block->block_len);
    memset(b->out, 0, len);
    mode(block, iv, b->out, b->out, len);
    return memcmp(b->out, b->chain + block->block_len, len) == 0 && memcmp(iv, b->chain + len, block->block_len) == 0;
}

static bool parallel_works(gm_block *block, gm_parallel_fn *crypt, const uint8_t *in, const uint8_t *expected,
                           uint8_t *out)
{
    size_t len = block->kernel->batch_nblocks * block->block_len;

    /* Each length is about two thirds of the last, which visits every path. */
    for (; len >= block->block_len; len = len * 2 / 3 & -(size_t)block->block_len) {
        memset(out, 0xff, len);
        crypt(block, out, in, expected, len);
        if (!is_zero(out, len))
            return false;
    }
    return true;
}

static bool cipher_works(gm_block *block, const uint64_t *ciphertext, buffers *b)
{
    const gm_block_kernel *kernel = block->kernel;
    size_t len = (kernel->batch_nblocks > 2 ? kernel->batch_nblocks : 2) * block->block_len;
    uint8_t iv[GM_MAX_BLOCK_LEN], *next = b->chain + block->block_len;

    kernel->set_key(block, INPUT);
    gm_copy_block(b->chain, INPUT, block->block_len);
    gm_copy_block(iv, INPUT, block->block_len);
    memset(next, 0, len);
    gm_cbc_encrypt(block, iv, next, next, len);
    for (size_t i = 0; i < block->block_len / 8; i++)
        if (gm_load_be64(next + 8 * i) != ciphertext[i])
            return false;
    return parallel_works(block, kernel->encrypt, b->chain, next, b->out) &&
           parallel_works(block, kernel->decrypt, next, b->chain, b->out) &&
           serial_works(block, kernel->cfb_encrypt, b) && serial_works(block, kernel->ofb, b);
}

static bool modes_work(const gm_mode_kernel *kernel, buffers *b)
{
    enum { LEN = 11 * 32 };

    for (size_t i = 0; i < 2; i++) {
        kernel->counters(b->out, INPUT, (size_t)16 << i, LEN);
        gm_modes_portable.counters(b->chain, INPUT, (size_t)16 << i, LEN);
        if (memcmp(b->out, b->chain, LEN) != 0)
            return false;
        kernel->tweaks(b->out, INPUT, i, LEN);
        gm_modes_portable.tweaks(b->chain, INPUT, i, LEN);
        kernel->xor_bytes(b->out, b->out, b->chain, LEN - 16);
        if (!is_zero(b->out, LEN - 16))
            return false;
    }
    return true;
}

const char *gm_selftest_blocks(const gm_backend *backend)
{
    union {
        gm_sm4 sm4;
        gm_ublock ublock;
    } key;
    buffers b;

    gm_sm4_init(&key.sm4, backend);
    if (!cipher_works(&key.sm4.block, SM4_CIPHERTEXT, &b))
        return "SM4";
    for (size_t i = 0; i < GM_COUNT(UBLOCK_VECTORS); i++) {
        gm_ublock_init(&key.ublock, backend, UBLOCK_VECTORS[i].block_len, UBLOCK_VECTORS[i].key_len);
        if (!cipher_works(&key.ublock.block, UBLOCK_VECTORS[i].ciphertext, &b))
            return UBLOCK_VECTORS[i].name;
    }
    return modes_work(backend->modes, &b) ? NULL : "the counters and tweaks";
}

#include "modes/modes.h"
#include "modes/tweak.h"

enum { BLOCK_LEN = 16 };

static void one_block(gm_block *key, gm_parallel_fn *crypt, const uint8_t *tweak, uint8_t *x)
{
    gm_xor(x, x, tweak, BLOCK_LEN);
    crypt(key, x, x, tweak, BLOCK_LEN);
}

/* The last whole block and the `extra` bytes after it. Decryption uses their two tweaks in the other order. */
static void steal(gm_block *key, bool encrypt, bool gb, uint8_t tweak[2][BLOCK_LEN], uint8_t *out, const uint8_t *in,
                  size_t extra)
{
    gm_parallel_fn *crypt = encrypt ? key->kernel->encrypt : key->kernel->decrypt;
    uint8_t x[BLOCK_LEN];

    gm_next_tweak(tweak[1], tweak[0], gb);
    memcpy(x, in, BLOCK_LEN);
    one_block(key, crypt, tweak[!encrypt], x);
    for (size_t i = 0; i < extra; i++) {
        uint8_t stolen = x[i];
        x[i] = in[BLOCK_LEN + i];
        out[BLOCK_LEN + i] = stolen;
    }
    one_block(key, crypt, tweak[encrypt], x);
    memcpy(out, x, BLOCK_LEN);
    gm_wipe(x, sizeof x);
}

void gm_xts(gm_block *data_key, gm_block *tweak_key, bool encrypt, bool gb, const uint8_t iv[16], uint8_t *out,
            const uint8_t *in, size_t len)
{
    _Alignas(64) uint8_t tweaks[GM_CHUNK_LEN + GM_CHUNK_SLACK];
    gm_parallel_fn *crypt = encrypt ? data_key->kernel->encrypt : data_key->kernel->decrypt;
    size_t extra = len % BLOCK_LEN, whole = extra ? len - extra - BLOCK_LEN : len;
    uint8_t tweak[2][BLOCK_LEN];

    tweak_key->kernel->encrypt(tweak_key, tweak[0], iv, NULL, BLOCK_LEN);
    for (size_t at = 0; at < whole; at += GM_CHUNK_LEN) {
        size_t n = gm_min(whole - at, GM_CHUNK_LEN);

        data_key->modes->tweaks(tweaks, tweak[0], gb, n);
        gm_next_tweak(tweak[0], tweaks + n - BLOCK_LEN, gb);
        data_key->modes->xor_bytes(out + at, in + at, tweaks, n);
        crypt(data_key, out + at, out + at, tweaks, n);
    }
    if (extra)
        steal(data_key, encrypt, gb, tweak, out + whole, in + whole, extra);
    gm_wipe(tweaks, gm_min(whole, GM_CHUNK_LEN) + GM_CHUNK_SLACK);
    gm_wipe(tweak, sizeof tweak);
}

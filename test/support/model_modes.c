#include "model.h"

#include "check.h"
#include "sm4/sm4.h"
#include "ublock/ublock.h"

/* The key object is static because uBlock's is large. */
static gm_block *keyed(const algorithm *a, const uint8_t *key)
{
    static gm_sm4 sm4;
    static gm_ublock ublock;
    gm_block *block = strstr(a->name, "SM4") ? &sm4.block : &ublock.block;

    if (block == &sm4.block)
        gm_sm4_init(&sm4, portable_backend());
    else
        gm_ublock_init(&ublock, portable_backend(), a->block_len, a->key_len);
    block->kernel->set_key(block, key);
    return block;
}

static void encrypt_block(gm_block *block, uint8_t *out, const uint8_t *in)
{
    block->kernel->encrypt(block, out, in, NULL, block->block_len);
}

static void add(uint8_t *sum, const uint8_t *term, size_t len)
{
    for (size_t i = 0; i < len; i++)
        sum[i] ^= term[i];
}

void counter_add(uint8_t *counter, size_t len, uint64_t n)
{
    for (; len > 0; len--) {
        n += counter[len - 1];
        counter[len - 1] = (uint8_t)n;
        n >>= 8;
    }
}

/* NIST SP 800-38A. In CTR, the last counter_len bytes count. */
static void plain_mode(const message *m, gm_block *block, int mode, const uint8_t *iv, size_t counter_len)
{
    size_t n = block->block_len;
    uint8_t chain[GM_MAX_BLOCK_LEN], pad[GM_MAX_BLOCK_LEN];

    memcpy(chain, iv, n);
    for (size_t at = 0; at < m->len; at += n) {
        uint8_t *text = m->ciphertext + at;
        size_t len = gm_min(n, m->len - at);

        memcpy(text, m->plaintext + at, len);
        if (mode == EVP_CIPH_CBC_MODE)
            add(text, chain, n);
        if (mode == EVP_CIPH_CBC_MODE || mode == EVP_CIPH_ECB_MODE) {
            encrypt_block(block, text, text);
        } else {
            encrypt_block(block, pad, chain);
            add(text, pad, len);
        }
        if (mode == EVP_CIPH_CTR_MODE)
            counter_add(chain + n - counter_len, counter_len, 1);
        else
            memcpy(chain, mode == EVP_CIPH_OFB_MODE ? pad : text, len);
    }
}

/* Times x, in the bit order of GCM and of GB/T 17964's XTS. */
static void double_reflected(uint8_t v[16])
{
    uint64_t high = gm_load_be64(v), low = gm_load_be64(v + 8);

    gm_store_be64(v, high >> 1 ^ (low & 1 ? (uint64_t)0xe1 << 56 : 0));
    gm_store_be64(v + 8, low >> 1 | high << 63);
}

/* Times x, in the order of IEEE 1619. */
static void double_ieee(uint8_t v[16])
{
    uint64_t low = gm_load_le64(v), high = gm_load_le64(v + 8);

    gm_store_le64(v, low << 1 ^ (high >> 63 ? 0x87 : 0));
    gm_store_le64(v + 8, high << 1 | low >> 63);
}

static void xts(const message *m)
{
    uint8_t tweak[16];

    encrypt_block(keyed(m->algorithm, m->key + 16), tweak, m->iv);
    gm_block *block = keyed(m->algorithm, m->key);

    memcpy(m->ciphertext, m->plaintext, m->len);
    for (size_t at = 0; at < m->len; at += 16) {
        uint8_t *text = m->ciphertext + at;

        if (m->len - at < 16) {
            text -= 16;
            memcpy(text + 16, text, m->len - at);
            memcpy(text, m->plaintext + at, m->len - at);
        }
        add(text, tweak, 16);
        encrypt_block(block, text, text);
        add(text, tweak, 16);
        (m->ieee ? double_ieee : double_reflected)(tweak);
    }
}

static void gcm_multiply(uint8_t y[16], const uint8_t h[16])
{
    uint8_t product[16] = {0}, v[16];

    memcpy(v, h, 16);
    for (size_t i = 0; i < 128; i++) {
        if (y[i / 8] & 0x80 >> i % 8)
            add(product, v, 16);
        double_reflected(v);
    }
    memcpy(y, product, 16);
}

static void ghash_absorb(uint8_t y[16], const uint8_t h[16], const uint8_t *data, size_t len)
{
    for (size_t at = 0; data && at < len; at += 16) {
        add(y, data + at, gm_min(16, len - at));
        gcm_multiply(y, h);
    }
}

static void ghash(uint8_t y[16], const uint8_t h[16], const uint8_t *aad, size_t aad_len, const uint8_t *text,
                  size_t len)
{
    uint8_t lengths[16];

    memset(y, 0, 16);
    gm_store_be64(lengths, 8 * (uint64_t)aad_len);
    gm_store_be64(lengths + 8, 8 * (uint64_t)len);
    ghash_absorb(y, h, aad, aad_len);
    ghash_absorb(y, h, text, len);
    ghash_absorb(y, h, lengths, 16);
}

/* NIST SP 800-38D. */
static void gcm(const message *m, gm_block *block)
{
    uint8_t h[16] = {0}, counter[16] = {[15] = 1}, mask[16];

    encrypt_block(block, h, h);
    if (m->iv_len == 12)
        memcpy(counter, m->iv, 12);
    else
        ghash(counter, h, NULL, 0, m->iv, m->iv_len);
    encrypt_block(block, mask, counter);
    counter_add(counter + 12, 4, 1);
    if (m->ciphertext)
        plain_mode(m, block, EVP_CIPH_CTR_MODE, counter, 4);
    ghash(m->tag, h, m->aad, m->aad_len, m->ciphertext, m->len);
    add(m->tag, mask, 16);
}

/* j0 = (iv * h + lengths) * h, and the inverse of h is h^(2^128 - 2). */
void model_gcm_iv_for(message *m, const uint8_t j0[16])
{
    uint8_t power[16] = {0}, inverse[16] = {0x80};

    encrypt_block(keyed(m->algorithm, m->key), power, power);
    for (size_t i = 1; i < 128; i++) {
        gcm_multiply(power, power);
        gcm_multiply(inverse, power);
    }
    m->iv_len = 16;
    memcpy(m->iv, j0, 16);
    gcm_multiply(m->iv, inverse);
    m->iv[15] ^= 128;
    gcm_multiply(m->iv, inverse);
}

/* Adds data to a CBC-MAC whose current block already holds `used` bytes, and pads it with zeros. */
static void cbc_mac(gm_block *block, uint8_t y[16], size_t used, const uint8_t *data, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        y[(used + i) % 16] ^= data[i];
        if ((used + i) % 16 == 15 || i == len - 1)
            encrypt_block(block, y, y);
    }
}

/* NIST SP 800-38C. */
static void ccm(const message *m, gm_block *block)
{
    size_t q = 15 - m->iv_len, prefix_len = m->aad_len < 0xff00 ? 2 : 6;
    uint8_t counter[16] = {(uint8_t)(q - 1)}, mask[16], prefix[6] = {0}, *y = m->tag;

    memcpy(counter + 1, m->iv, m->iv_len);
    memcpy(y, counter, 16);
    y[0] |= (uint8_t)((m->aad_len ? 64 : 0) | (m->tag_len - 2) / 2 << 3);
    counter_add(y + 16 - q, q, m->len);
    encrypt_block(block, y, y);
    counter_add(prefix, prefix_len, m->aad_len | (uint64_t)0xfffe << 32);
    add(y, prefix, prefix_len);
    cbc_mac(block, y, prefix_len, m->aad, m->aad_len);
    cbc_mac(block, y, 0, m->plaintext, m->len);
    encrypt_block(block, mask, counter);
    add(y, mask, 16);
    counter[15] = 1;
    plain_mode(m, block, EVP_CIPH_CTR_MODE, counter, q);
}

void model_block_mode(const message *m)
{
    const algorithm *a = m->algorithm;
    uint8_t iv[GM_MAX_BLOCK_LEN] = {0};

    if (a->mode == EVP_CIPH_XTS_MODE) {
        xts(m);
    } else if (a->mode == EVP_CIPH_GCM_MODE) {
        gcm(m, keyed(a, m->key));
    } else if (a->mode == EVP_CIPH_CCM_MODE) {
        ccm(m, keyed(a, m->key));
    } else {
        memcpy(iv, m->iv, m->iv_len);
        plain_mode(m, keyed(a, m->key), a->mode, iv, a->block_len);
    }
}

void model_answer(const message *m)
{
    (m->algorithm->zuc ? model_zuc : model_block_mode)(m);
}

message answered_message(const algorithm *a, size_t len, size_t aad_len)
{
    message m = message_new(a, len, aad_len);

    model_answer(&m);
    return m;
}

#include "model.h"

#include <stdlib.h>

#include "check.h"
#include "zuc/zuc_sbox.h"

#define BYTE(hex) 0x##hex,
static const uint8_t S0[256] = {ZUC_S0(BYTE)}, S1[256] = {ZUC_S1(BYTE)};

enum { MODULUS = 0x7fffffff };

typedef struct generator {
    uint32_t s[16], r1, r2;
    size_t nmix;
} generator;

static uint32_t sboxes(uint32_t x)
{
    return (uint32_t)S0[x >> 24] << 24 | (uint32_t)S1[x >> 16 & 255] << 16 | (uint32_t)S0[x >> 8 & 255] << 8 |
           S1[x & 255];
}

static uint32_t step(generator *g, bool mixing)
{
    uint32_t *s = g->s;
    uint32_t x0 = s[15] >> 15 << 16 | (s[14] & 0xffff), x1 = s[11] << 16 | s[9] >> 15;
    uint32_t x2 = s[7] << 16 | s[5] >> 15, x3 = s[2] << 16 | s[0] >> 15;
    uint32_t w = (x0 ^ g->r1) + g->r2, w1 = g->r1 + x1, w2 = g->r2 ^ x2;
    uint32_t u = w1 << 16 | w2 >> 16, v = w2 << 16 | w1 >> 16;
    uint64_t sum = 257 * (uint64_t)s[0] + ((uint64_t)s[4] << 20) + ((uint64_t)s[10] << 21) + ((uint64_t)s[13] << 17) +
                   ((uint64_t)s[15] << 15) + (mixing ? w >> 1 : 0);

    g->r1 = sboxes(u ^ gm_rotl32(u, 2) ^ gm_rotl32(u, 10) ^ gm_rotl32(u, 18) ^ gm_rotl32(u, 24));
    g->r2 = sboxes(v ^ gm_rotl32(v, 8) ^ gm_rotl32(v, 14) ^ gm_rotl32(v, 22) ^ gm_rotl32(v, 30));
    memmove(s, s + 1, 15 * sizeof *s);
    s[15] = sum % MODULUS ? (uint32_t)(sum % MODULUS) : MODULUS;
    return w ^ x3;
}

static uint32_t cell(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return a << 23 | b << 16 | c << 8 | d;
}

static generator load_128(const message *m)
{
    static const uint16_t D[16] = {0x44d7, 0x26bc, 0x626b, 0x135e, 0x5789, 0x35e2, 0x7135, 0x09af,
                                   0x4d78, 0x2f13, 0x6bc4, 0x1af1, 0x5e26, 0x3c4d, 0x789a, 0x47ac};
    generator g = {.nmix = 32};
    uint8_t iv[16] = {0};

    memcpy(iv, m->iv, m->iv_len);
    if (m->iv_len == 5) {
        iv[4] &= m->algorithm->mac ? 0xf8 : 0xfc;
        memcpy(iv + 8, iv, 8);
        if (m->algorithm->mac && (m->iv[4] & 4)) {
            iv[8] ^= 0x80;
            iv[14] ^= 0x80;
        }
    }
    for (size_t i = 0; i < 16; i++)
        g.s[i] = cell(m->key[i], 0, D[i], iv[i]);
    return g;
}

static unsigned bit_at(const uint8_t *bytes, uint64_t i)
{
    return bytes[i / 8] >> (7 - i % 8) & 1;
}

static generator load_2018(const message *m)
{
    const uint8_t *k = m->key;
    uint8_t iv[25] = {0};
    uint8_t d[16] = {0x22, 0x2f, 0x24, 0x2a, 0x6d, 0x40, 0x40, 0x40, 0x40, 0x40, 0x40, 0x40, 0x40, 0x52, 0x10, 0x30};

    memcpy(iv, m->iv, m->iv_len);
    memcpy(iv + 16, k + 32, m->algorithm->key_len - 32);
    for (size_t i = 0; i < 48; i++)
        d[5 + i / 6] |= (uint8_t)(bit_at(iv + 17, m->iv_len == 25 ? i / 6 * 8 + 2 + i % 6 : i) << (5 - i % 6));
    d[0] ^= m->tag_len >= 8;
    d[2] ^= m->tag_len == 4 || m->tag_len == 16;
    d[14] |= k[31] >> 4;
    d[15] |= k[31] & 15;
    return (generator){
        .s = {cell(k[0], d[0], k[21], k[16]), cell(k[1], d[1], k[22], k[17]), cell(k[2], d[2], k[23], k[18]),
              cell(k[3], d[3], k[24], k[19]), cell(k[4], d[4], k[25], k[20]), cell(iv[0], d[5], k[5], k[26]),
              cell(iv[1], d[6], k[6], k[27]), cell(iv[10], d[7], k[7], iv[2]), cell(k[8], d[8], iv[3], iv[11]),
              cell(k[9], d[9], iv[12], iv[4]), cell(iv[5], d[10], k[10], k[28]), cell(k[11], d[11], iv[6], iv[13]),
              cell(k[12], d[12], iv[7], iv[14]), cell(k[13], d[13], iv[15], iv[8]), cell(k[14], d[14], iv[16], iv[9]),
              cell(k[15], d[15], k[30], k[29])},
        .nmix = 32,
    };
}

static generator load_3gpp(const message *m)
{
    static const uint8_t D[16] = {0x64, 0x43, 0x7b, 0x2a, 0x11, 0x05, 0x51, 0x42,
                                  0x1a, 0x31, 0x18, 0x66, 0x14, 0x2e, 0x01, 0x5c};
    const uint8_t *k = m->key;
    generator g = {.nmix = 48};
    uint8_t iv[16] = {0};

    memcpy(iv, m->iv, m->iv_len);
    if (m->tag_len && iv[0] == 0)
        iv[0] = (uint8_t)(m->tag_len << 3 | (m->algorithm->aead ? 4 : 0));
    for (size_t i = 0; i < 7; i++)
        g.s[i] = cell(k[i], D[i], k[16 + i], k[24 + i]);
    for (size_t i = 7; i < 15; i++)
        g.s[i] = cell(k[i], D[i], iv[i - 7], iv[i + 1]);
    g.s[15] = cell(k[15], D[15], k[23], k[31]);
    return g;
}

/* At least len bytes, for the caller to free. */
static uint8_t *keystream(generator g, size_t len)
{
    uint8_t *z = calloc(len + 4, 1);

    check(z);
    for (size_t i = 0; i <= g.nmix; i++)
        step(&g, i < g.nmix);
    for (size_t i = 0; i < len; i += 4)
        gm_store_be32(z + i, step(&g, false));
    return z;
}

static void encrypt(const message *m, const uint8_t *z)
{
    for (size_t i = 0; i < m->len; i++)
        m->ciphertext[i] = (m->plaintext[i] ^ z[i]) & (i == m->len - 1 ? 0xff << m->spare_bits : 0xff);
}

/* Adds the keystream from bit `from` on to the tag. */
static void add_window(const message *m, const uint8_t *z, uint64_t from)
{
    for (size_t i = 0; i < m->tag_len; i++)
        m->tag[i] ^= (uint8_t)((z[from / 8 + i] << 8 | z[from / 8 + i + 1]) >> (8 - from % 8));
}

static void window_mac(const message *m, const uint8_t *z, uint64_t first_window, uint64_t mask_at)
{
    memset(m->tag, 0, m->tag_len);
    add_window(m, z, mask_at);
    for (uint64_t i = 0; i <= message_nbits(m); i++)
        if (i == message_nbits(m) || bit_at(m->plaintext, i))
            add_window(m, z, first_window + i);
}

/* y = dot(y ^ block, h), of RFC 8452. */
static void dot(uint64_t y[2], const uint8_t block[16], const uint8_t h[16])
{
    uint64_t a[2] = {y[0] ^ gm_load_le64(block), y[1] ^ gm_load_le64(block + 8)}, low = 0, high = 0;

    for (size_t i = 0; i < 128; i++) {
        if (a[i / 64] >> i % 64 & 1) {
            low ^= gm_load_le64(h);
            high ^= gm_load_le64(h + 8);
        }
        uint64_t reduction = low & 1 ? (uint64_t)0xe1 << 56 : 0;

        low = low >> 1 | high << 63;
        high = high >> 1 ^ reduction;
    }
    y[0] = low;
    y[1] = high;
}

static void polyval_absorb(uint64_t y[2], const uint8_t h[16], const uint8_t *data, uint64_t nbits)
{
    for (uint64_t at = 0; data && at < nbits; at += 128) {
        uint8_t block[16] = {0};

        for (size_t i = 0; i < 128 && at + i < nbits; i++)
            block[i / 8] |= (uint8_t)(bit_at(data, at + i) << (7 - i % 8));
        dot(y, block, h);
    }
}

/* The keystream starts with H, Q and P. NIA6's message takes the place of NCA6's AAD. */
static void polyval_mac(const message *m, const uint8_t *z)
{
    bool aead = m->algorithm->aead;
    uint64_t y[2] = {0}, aad_nbits = aead ? message_aad_nbits(m) : message_nbits(m),
             nbits = aead ? message_nbits(m) : 0;
    uint8_t lengths[16];

    if (aead)
        encrypt(m, z + 48);
    polyval_absorb(y, z, aead ? m->aad : m->plaintext, aad_nbits);
    polyval_absorb(y, z, m->ciphertext, nbits);
    gm_store_le64(lengths, nbits);
    gm_store_le64(lengths + 8, aad_nbits);
    dot(y, lengths, z + 16);
    gm_store_le64(m->tag, y[0] ^ gm_load_le64(z + 32));
    gm_store_le64(m->tag + 8, y[1] ^ gm_load_le64(z + 40));
}

void model_zuc(const message *m)
{
    const algorithm *a = m->algorithm;
    generator g = a->key_len == 16 ? load_128(m) : algorithm_is_3gpp(a) ? load_3gpp(m) : load_2018(m);
    uint8_t *z = keystream(g, 48 + (m->plaintext ? m->len : 0));

    if (m->tag_len == 0)
        encrypt(m, z);
    else if (a->key_len == 16)
        window_mac(m, z, 0, 32 * ((message_nbits(m) + 31) / 32 + 1));
    else if (algorithm_is_3gpp(a))
        polyval_mac(m, z);
    else
        window_mac(m, z, 8 * m->tag_len, 0);
    free(z);
}

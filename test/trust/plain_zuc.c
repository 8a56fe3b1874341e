#include "plain_zuc.h"

#include <stdbool.h>

enum { P = 0x7fffffff };

static uint8_t s0(unsigned x)
{
    static const uint8_t BOX[3][16] = {{9, 15, 0, 14, 15, 15, 2, 10, 0, 4, 0, 12, 7, 5, 3, 9},
                                       {8, 13, 6, 5, 7, 0, 12, 4, 11, 1, 14, 10, 15, 3, 9, 2},
                                       {2, 6, 10, 6, 0, 13, 10, 15, 3, 3, 13, 5, 0, 9, 12, 13}};

    x ^= (unsigned)BOX[0][x & 15] << 4;
    x ^= BOX[1][x >> 4];
    x ^= (unsigned)BOX[2][x & 15] << 4;
    return (uint8_t)(x << 5 | x >> 3);
}

static unsigned field_product(unsigned a, unsigned b)
{
    unsigned product = 0;

    for (; b; b >>= 1, a = a << 1 ^ (a >> 7) * 0x18b)
        product ^= (b & 1) * a;
    return product;
}

static uint8_t s1(unsigned x)
{
    static const uint8_t COLUMNS[8] = {0x97, 0x3e, 0x6d, 0xcb, 0xee, 0xdd, 0xbb, 0x77};
    unsigned inverse = 255, y = 0x55;

    while (inverse && field_product(x, inverse) != 1)
        inverse--;
    for (unsigned i = 0; i < 8; i++)
        y ^= (inverse >> i & 1) * COLUMNS[i];
    return (uint8_t)y;
}

static uint32_t rol(uint32_t x, unsigned n)
{
    return x << n | x >> (32 - n);
}

static uint32_t substitute(const plain_zuc *zuc, uint32_t x)
{
    return (uint32_t)zuc->s0[x >> 24] << 24 | (uint32_t)zuc->s1[x >> 16 & 255] << 16 |
           (uint32_t)zuc->s0[x >> 8 & 255] << 8 | zuc->s1[x & 255];
}

static uint64_t cell(const plain_zuc *zuc, unsigned i)
{
    return zuc->s[(zuc->first + i) % 16];
}

/* The low half of one cell, then the high half of another. */
static uint32_t join(const plain_zuc *zuc, unsigned low_of, unsigned high_of)
{
    return (uint32_t)(cell(zuc, low_of) << 16 | cell(zuc, high_of) >> 15);
}

static uint32_t step(plain_zuc *zuc, bool mixing)
{
    uint32_t x0 = (uint32_t)(cell(zuc, 15) >> 15 << 16 | (cell(zuc, 14) & 0xffff)), x3 = join(zuc, 2, 0);
    uint32_t w = (x0 ^ zuc->r1) + zuc->r2, w1 = zuc->r1 + join(zuc, 11, 9), w2 = zuc->r2 ^ join(zuc, 7, 5);
    uint32_t u = w1 << 16 | w2 >> 16, v = w2 << 16 | w1 >> 16;
    uint64_t sum = 257 * cell(zuc, 0) + (cell(zuc, 4) << 20) + (cell(zuc, 10) << 21) + (cell(zuc, 13) << 17) +
                   (cell(zuc, 15) << 15) + (mixing ? w >> 1 : 0);

    zuc->r1 = substitute(zuc, u ^ rol(u, 2) ^ rol(u, 10) ^ rol(u, 18) ^ rol(u, 24));
    zuc->r2 = substitute(zuc, v ^ rol(v, 8) ^ rol(v, 14) ^ rol(v, 22) ^ rol(v, 30));
    zuc->s[zuc->first++ % 16] = sum % P ? (uint32_t)(sum % P) : P;
    return w ^ x3;
}

void plain_zuc_start(plain_zuc *zuc, const uint8_t key[16], const uint8_t iv[16])
{
    static const uint32_t D[16] = {0x44d7, 0x26bc, 0x626b, 0x135e, 0x5789, 0x35e2, 0x7135, 0x09af,
                                   0x4d78, 0x2f13, 0x6bc4, 0x1af1, 0x5e26, 0x3c4d, 0x789a, 0x47ac};

    *zuc = (plain_zuc){0};
    for (unsigned x = 0; x < 256; x++) {
        zuc->s0[x] = s0(x);
        zuc->s1[x] = s1(x);
    }
    for (unsigned i = 0; i < 16; i++)
        zuc->s[i] = (uint32_t)key[i] << 23 | D[i] << 8 | iv[i];
    for (unsigned i = 0; i <= 32; i++)
        (void)step(zuc, i < 32);
}

uint32_t plain_zuc_word(plain_zuc *zuc)
{
    return step(zuc, false);
}

/* From keys and IVs to cells. */
#include "zuc/zuc.h"

#define LEN(n) (UINT32_C(1) << (n))
#define LENS_4_TO_16 (LEN(17) - LEN(4))

const gm_zuc_sizes gm_zuc_sizes_of[] = {
    [GM_ZUC_128] = {16, LEN(16), LEN(0)},
    [GM_ZUC_EEA3] = {16, LEN(5), LEN(0)},
    [GM_ZUC_EIA3] = {16, LEN(5) | LEN(16), LEN(4)},
    [GM_ZUC_256] = {32, LEN(16) | LEN(23) | LEN(25), LEN(0)},
    [GM_ZUC_256_MAC] = {32, LEN(16) | LEN(23) | LEN(25), LEN(4) | LEN(8) | LEN(16)},
    [GM_ZUC_NEA6] = {32, LEN(16), LEN(0)},
    [GM_ZUC_NIA6] = {32, LEN(16), LENS_4_TO_16},
    [GM_ZUC_NCA6] = {32, LEN(12) | LEN(16), LENS_4_TO_16},
};

void gm_zuc_iv_write(uint8_t *iv, size_t iv_len, const gm_zuc_iv_fields *fields)
{
    if (iv_len == GM_ZUC_IV5_LEN) {
        gm_store_be32(iv, fields->count);
        iv[4] = (uint8_t)(fields->bearer << 3 | fields->direction << 2);
    } else {
        iv[1] = (uint8_t)(fields->bearer << 1 | fields->direction);
        memcpy(iv + 2, fields->extra, sizeof fields->extra);
        gm_store_be32(iv + 8, fields->count);
    }
}

void gm_zuc_iv_read(gm_zuc_iv_fields *fields, const uint8_t *iv, size_t iv_len)
{
    uint8_t both = iv_len == GM_ZUC_IV5_LEN ? iv[4] >> 2 : iv[1];

    fields->bearer = both >> 1 & GM_ZUC_MAX_BEARER;
    fields->direction = both & 1;
    fields->count = gm_load_be32(iv_len == GM_ZUC_IV5_LEN ? iv : iv + 8);
    if (iv_len != GM_ZUC_IV5_LEN)
        memcpy(fields->extra, iv + 2, sizeof fields->extra);
}

/* The cells come from one loop over two 16-byte vectors, which is what compilers vectorise well. */
static void load_128(uint32_t *restrict s, gm_zuc_algorithm algorithm, const uint8_t *restrict k, const uint8_t *iv,
                     size_t iv_len)
{
    static const uint32_t D[16] = {0x44d7, 0x26bc, 0x626b, 0x135e, 0x5789, 0x35e2, 0x7135, 0x09af,
                                   0x4d78, 0x2f13, 0x6bc4, 0x1af1, 0x5e26, 0x3c4d, 0x789a, 0x47ac};
    uint64_t first, second;

    if (iv_len == GM_ZUC_IV5_LEN) { /* each half is COUNT and BEARER; the algorithms differ in where DIRECTION goes */
        uint64_t direction = iv[4] >> 2 & 1;

        first = second = (uint64_t)gm_load_be32(iv) << 32 | (uint64_t)(iv[4] & 0xf8) << 24;
        first ^= algorithm == GM_ZUC_EEA3 ? direction << 26 : 0;
        second ^= algorithm == GM_ZUC_EEA3 ? direction << 26 : direction << 63 | direction << 15;
    } else {
        first = gm_load_be64(iv);
        second = gm_load_be64(iv + 8);
    }

    uint64_t __attribute__((vector_size(16))) halves = {gm_big_endian64(first), gm_big_endian64(second)};
    uint8_t bytes[16];

    memcpy(bytes, &halves, sizeof bytes);
    for (size_t i = 0; i < 16; i++)
        s[i] = (uint32_t)k[i] << 23 | D[i] << 8 | bytes[i];
}

GM_INLINE uint32_t cell(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return a << 23 | b << 16 | c << 8 | d;
}

/* "The ZUC-256 Stream Cipher" (2018). The IV is 17 bytes and eight 6-bit values v, which 23 bytes hold packed. */
GM_NOINLINE void load_256(uint32_t s[16], const uint8_t *k, const uint8_t *iv, size_t iv_len, size_t tag_len)
{
    uint64_t packed = iv_len == 23 ? gm_load_be64(iv + 15) : 0;
    uint32_t v[8];

    GM_UNROLLED (j, 8)
        v[j] = iv_len == 25 ? iv[17 + j] : packed >> (42 - 6 * j) & 63;
    s[0] = cell(k[0], 0x22 | (tag_len >= 8), k[21], k[16]);
    s[1] = cell(k[1], 0x2f, k[22], k[17]);
    s[2] = cell(k[2], 0x24 | (tag_len == 4 || tag_len == 16), k[23], k[18]);
    s[3] = cell(k[3], 0x2a, k[24], k[19]);
    s[4] = cell(k[4], 0x6d, k[25], k[20]);
    s[5] = cell(iv[0], 0x40 | v[0], k[5], k[26]);
    s[6] = cell(iv[1], 0x40 | v[1], k[6], k[27]);
    s[7] = cell(iv[10], 0x40 | v[2], k[7], iv[2]);
    s[8] = cell(k[8], 0x40 | v[3], iv[3], iv[11]);
    s[9] = cell(k[9], 0x40 | v[4], iv[12], iv[4]);
    s[10] = cell(iv[5], 0x40 | v[5], k[10], k[28]);
    s[11] = cell(k[11], 0x40 | v[6], iv[6], iv[13]);
    s[12] = cell(k[12], 0x40 | v[7], iv[7], iv[14]);
    s[13] = cell(k[13], 0x52, iv[15], iv[8]);
    s[14] = cell(k[14], 0x10 | k[31] >> 4, iv_len > 16 ? iv[16] : 0, iv[9]);
    s[15] = cell(k[15], 0x30 | (k[31] & 15), k[30], k[29]);
}

/* 3GPP TS 35.246. The constants are the leading bits of pi. */
GM_NOINLINE void load_256_3gpp(uint32_t s[16], const uint8_t *k, const uint8_t *given, size_t iv_len, uint8_t code)
{
    static const uint8_t D[16] = {0x64, 0x43, 0x7b, 0x2a, 0x11, 0x05, 0x51, 0x42,
                                  0x1a, 0x31, 0x18, 0x66, 0x14, 0x2e, 0x01, 0x5c};
    uint8_t iv[16] = {0};

    memcpy(iv, given, iv_len);
    iv[0] |= code;
    GM_UNROLLED (i, 7)
        s[i] = cell(k[i], D[i], k[16 + i], k[24 + i]);
    GM_UNROLLED (i, 8)
        s[7 + i] = cell(k[7 + i], D[7 + i], iv[i], iv[8 + i]);
    s[15] = cell(k[15], D[15], k[23], k[31]);
}

void gm_zuc_load(gm_zuc *zuc, gm_zuc_algorithm algorithm, const uint8_t *key, const uint8_t *iv, size_t iv_len,
                 size_t tag_len)
{
    zuc->state.r1 = zuc->state.r2 = 0;
    zuc->nspare = 0;
    zuc->nmix = algorithm >= GM_ZUC_NEA6 ? 48 : 32;
    if (algorithm >= GM_ZUC_NEA6)
        load_256_3gpp(zuc->state.s, key, iv, iv_len, gm_zuc_tag_code(algorithm, tag_len));
    else if (algorithm >= GM_ZUC_256)
        load_256(zuc->state.s, key, iv, iv_len, tag_len);
    else
        load_128(zuc->state.s, algorithm, key, iv, iv_len);
}

/* 128-EEA3 and 128-EIA3 through EVP, on messages that end in mid-byte. The inputs are ETSI SAGE's test sets 1 and 2. */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdio.h>

/* in and out have (bits + 7) / 8 bytes. For many packets, keep the context and repeat from the second init. */
static int eea3(uint8_t *out, const uint8_t *in, uint64_t bits, const uint8_t key[16], uint32_t count, unsigned bearer,
                unsigned direction)
{
    OSSL_PARAM packet[] = {OSSL_PARAM_uint32("count", &count), OSSL_PARAM_uint("bearer", &bearer),
                           OSSL_PARAM_uint("direction", &direction), OSSL_PARAM_uint64("bits", &bits), OSSL_PARAM_END};
    EVP_CIPHER *cipher = EVP_CIPHER_fetch(NULL, "128-EEA3", NULL);
    EVP_CIPHER_CTX *ctx = EVP_CIPHER_CTX_new();
    int len = 0;
    int ok = cipher && ctx && EVP_EncryptInit_ex2(ctx, cipher, key, NULL, NULL) &&
             EVP_EncryptInit_ex2(ctx, NULL, NULL, NULL, packet) &&
             EVP_EncryptUpdate(ctx, out, &len, in, (int)((bits + 7) / 8)) && EVP_EncryptFinal_ex(ctx, out + len, &len);
    EVP_CIPHER_CTX_free(ctx);
    EVP_CIPHER_free(cipher);
    return ok;
}

/* The same fields can be given as a 5-byte IV: COUNT big-endian, then BEARER << 3 | DIRECTION << 2. */
static int eia3(uint8_t tag[4], const uint8_t *in, uint64_t bits, const uint8_t key[16], uint8_t iv[5])
{
    OSSL_PARAM packet[] = {OSSL_PARAM_octet_string("iv", iv, 5), OSSL_PARAM_uint64("bits", &bits), OSSL_PARAM_END};
    return EVP_Q_mac(NULL, "128-EIA3", NULL, NULL, packet, key, 16, in, (bits + 7) / 8, tag, 4, NULL) != NULL;
}

int main(void)
{
    const uint8_t cipher_key[16] = {0x17, 0x3d, 0x14, 0xba, 0x50, 0x03, 0x73, 0x1d,
                                    0x7a, 0x60, 0x04, 0x94, 0x70, 0xf0, 0x0a, 0x29};
    const uint8_t mac_key[16] = {0x47, 0x05, 0x41, 0x25, 0x56, 0x1e, 0xb2, 0xdd,
                                 0xa9, 0x40, 0x59, 0xda, 0x05, 0x09, 0x78, 0x50};
    uint8_t text[25] = {0x6c, 0xf6, 0x53, 0x40, 0x73, 0x55, 0x52, 0xab, 0x0c, 0x97, 0x52, 0xfa, 0x6f,
                        0x90, 0x25, 0xfe, 0x0b, 0xd6, 0x75, 0xd9, 0x00, 0x58, 0x75, 0xb2, 0x00};
    uint8_t message[12] = {0}, iv[5] = {0x56, 0x1e, 0xb2, 0xdd, 20 << 3}, tag[4];

    if (!eea3(text, text, 193, cipher_key, 0x66035492, 15, 0) || !eia3(tag, message, 90, mac_key, iv)) {
        ERR_print_errors_fp(stderr);
        return 1;
    }
    for (size_t i = 0; i < sizeof text; i++)
        printf("%02x", text[i]);
    printf("\n%02x%02x%02x%02x\n", tag[0], tag[1], tag[2], tag[3]);
    return 0;
}

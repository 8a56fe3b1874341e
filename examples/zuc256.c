/* ZUC-256 through EVP with its full 23-byte IV. Prints the first 16 bytes of keystream. */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdio.h>

int main(void)
{
    uint8_t key[32], iv[23], text[16] = {0};
    for (size_t i = 0; i < sizeof key; i++)
        key[i] = (uint8_t)i;
    for (size_t i = 0; i < sizeof iv; i++)
        iv[i] = (uint8_t)(0xa0 + i);

    /* Name the cipher, set ivlen, and only then give the IV. Otherwise its last 7 bytes are silently left out. */
    size_t iv_len = sizeof iv;
    OSSL_PARAM full_iv[] = {OSSL_PARAM_size_t("ivlen", &iv_len), OSSL_PARAM_END};
    EVP_CIPHER *cipher = EVP_CIPHER_fetch(NULL, "ZUC-256", NULL);
    EVP_CIPHER_CTX *ctx = EVP_CIPHER_CTX_new();
    int len = 0;
    int ok = cipher && ctx && EVP_EncryptInit_ex2(ctx, cipher, NULL, NULL, NULL) &&
             EVP_CIPHER_CTX_set_params(ctx, full_iv) && EVP_EncryptInit_ex2(ctx, NULL, key, iv, NULL) &&
             EVP_EncryptUpdate(ctx, text, &len, text, sizeof text) && EVP_EncryptFinal_ex(ctx, text + len, &len);
    EVP_CIPHER_CTX_free(ctx);
    EVP_CIPHER_free(cipher);
    if (!ok) {
        ERR_print_errors_fp(stderr);
        return 1;
    }
    for (size_t i = 0; i < sizeof text; i++)
        printf("%02x", text[i]);
    putchar('\n');
    return 0;
}

/* A program that knows nothing of providers but how to ask which one served it. It prints that name, and the first
 * example of GB/T 32907 encrypted by EVP_sm4_cbc(). */
#include <stdio.h>

#include <openssl/evp.h>
#include <openssl/provider.h>

int main(void)
{
    static const unsigned char key[16] = {0x01, 0x23, 0x45, 0x67, 0x89, 0xab, 0xcd, 0xef,
                                          0xfe, 0xdc, 0xba, 0x98, 0x76, 0x54, 0x32, 0x10};
    unsigned char iv[16] = {0}, out[32];
    int len = 0;
    EVP_CIPHER_CTX *ctx = EVP_CIPHER_CTX_new();
    int ok = ctx && EVP_EncryptInit_ex(ctx, EVP_sm4_cbc(), NULL, key, iv) && EVP_EncryptUpdate(ctx, out, &len, key, 16);

    if (ok) {
        printf("%s ", OSSL_PROVIDER_get0_name(EVP_CIPHER_get0_provider(EVP_CIPHER_CTX_get0_cipher(ctx))));
        for (int i = 0; i < len; i++)
            printf("%02x", out[i]);
        printf("\n");
    }
    EVP_CIPHER_CTX_free(ctx);
    return !ok;
}

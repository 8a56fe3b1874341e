/* Streams past 4 GiB on the best back end, against answers that share no code with it, in flat memory. */
#include <sys/mman.h>
#include <sys/resource.h>

#include "plain_zuc.h"
#include "support/data.h"
#include "support/host.h"
#include "support/walk.h"

/* The pieces are whole words but not whole blocks, so the 4 GiB mark falls inside one. */
enum { PIECE_LEN = 65532, NPIECES = 65600, MAX_GROWTH_KIB = 1024 };

static uint8_t key[16], iv[16], in[PIECE_LEN], got[PIECE_LEN], expected[PIECE_LEN];

static long peak_memory_kib(void)
{
    struct rusage usage;

    check(getrusage(RUSAGE_SELF, &usage) == 0);
    return usage.ru_maxrss;
}

static EVP_CIPHER_CTX *start(const EVP_CIPHER *cipher)
{
    EVP_CIPHER_CTX *ctx = EVP_CIPHER_CTX_new();

    check_ok(EVP_EncryptInit_ex2(ctx, cipher, key, iv, NULL));
    return ctx;
}

static void evp_piece(void *ctx, uint8_t *out)
{
    int len;

    check_ok(EVP_EncryptUpdate(ctx, out, &len, in, PIECE_LEN));
    check(len == PIECE_LEN);
}

static void plain_zuc_piece(void *zuc, uint8_t *out)
{
    for (size_t i = 0; i < PIECE_LEN; i += 4)
        gm_store_be32(out + i, gm_load_be32(in + i) ^ plain_zuc_word(zuc));
}

static void compare_streams(const EVP_CIPHER *cipher, void (*reference_piece)(void *, uint8_t *), void *reference)
{
    EVP_CIPHER_CTX *ctx = start(cipher);
    long before = peak_memory_kib();

    for (size_t i = 0; i < NPIECES; i++) {
        describe_case("piece %zu", i);
        evp_piece(ctx, got);
        reference_piece(reference, expected);
        check_bytes(got, expected, PIECE_LEN);
    }
    check(peak_memory_kib() - before < MAX_GROWTH_KIB);
    EVP_CIPHER_CTX_free(ctx);
}

static void sm4_ctr_against_the_default_provider(void **state)
{
    const test_host *host = *state;
    EVP_CIPHER *stock = EVP_CIPHER_fetch(host->libctx, "SM4-CTR", "provider=default");
    EVP_CIPHER_CTX *reference = start(stock);

    compare_streams(host_cipher(host, "SM4-CTR"), evp_piece, reference);
    EVP_CIPHER_CTX_free(reference);
    EVP_CIPHER_free(stock);
}

static void zuc_against_the_plain_one(void **state)
{
    plain_zuc reference;

    plain_zuc_start(&reference, key, iv);
    compare_streams(host_cipher(*state, "ZUC-128"), plain_zuc_piece, &reference);
}

/* The message is followed by zeros up to a whole word. Only set bits cost time, so a sparse message is quick. */
static uint32_t plain_eia3(const uint8_t *message, uint64_t nbits)
{
    plain_zuc zuc;
    uint32_t tag = 0;

    plain_zuc_start(&zuc, key, iv);

    uint64_t window = plain_zuc_word(&zuc);

    for (uint64_t word = 0; word <= nbits / 32; word++) {
        uint32_t bits = gm_load_be32(message + 4 * word);

        if (word == nbits / 32)
            bits |= 0x80000000 >> nbits % 32;
        window = window << 32 | plain_zuc_word(&zuc);
        for (unsigned i = 0; bits; i++, bits <<= 1)
            tag ^= (bits >> 31) * (uint32_t)(window >> (32 - i));
    }
    return tag ^ (nbits % 32 ? plain_zuc_word(&zuc) : (uint32_t)window);
}

/* In one update, with its length given in bits. Pages that are never written take no memory. */
static void eia3_against_the_plain_one(void **state)
{
    size_t len = (size_t)PIECE_LEN * NPIECES + 1, tag_len;
    uint64_t nbits = 8 * (uint64_t)len - 3;
    uint8_t *message = mmap(NULL, len + 4, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    uint8_t tag[4];
    OSSL_PARAM params[] = {OSSL_PARAM_octet_string("iv", iv, sizeof iv), OSSL_PARAM_uint64("bits", &nbits),
                           OSSL_PARAM_END};
    EVP_MAC_CTX *ctx = EVP_MAC_CTX_new(host_mac(*state, "128-EIA3"));

    check(message != MAP_FAILED);
    (void)madvise(message, len, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < NPIECES; i += 50)
        random_bytes(message + i * PIECE_LEN, 100);
    message[len - 1] = 0xa8;

    long before = peak_memory_kib();

    check_ok(EVP_MAC_init(ctx, key, sizeof key, params));
    check_ok(EVP_MAC_update(ctx, message, len));
    check_ok(EVP_MAC_final(ctx, tag, &tag_len, sizeof tag));
    check(peak_memory_kib() - before < MAX_GROWTH_KIB);
    check(gm_load_be32(tag) == plain_eia3(message, nbits));
    EVP_MAC_CTX_free(ctx);
    check(munmap(message, len + 4) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sm4_ctr_against_the_default_provider),
        cmocka_unit_test(zuc_against_the_plain_one),
        cmocka_unit_test(eia3_against_the_plain_one),
    };

    random_bytes(key, sizeof key);
    random_bytes(iv, sizeof iv);
    random_bytes(in, sizeof in);
    iv[12] = 0xf8; /* the counter carries out of its low word half way */
    return run_on_backend(best_backend(), tests, GM_COUNT(tests));
}

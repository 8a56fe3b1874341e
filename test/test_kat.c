/* The known answers, through the loaded module on every back end. */
#include "polyval/polyval.h"
#include "support/data.h"
#include "support/kat.h"
#include "support/stream.h"
#include "support/walk.h"

static void run_by_iv(const test_host *host, const stanza *v)
{
    if (stanza_text(v, "Iterations"))
        return;

    algorithm a = algorithm_named(host, v->values[0]);
    message m = stanza_message(v, &a);

    check_whole(&m);
    check_cut(&m, random_below(m.len + 1));
    message_free(&m);
}

static void ciphers(void **state)
{
    for_each_stanza(*state, "*.txt", "Cipher", run_by_iv);
}

static void macs(void **state)
{
    for_each_stanza(*state, "*.txt", "MAC", run_by_iv);
}

static void run_by_count(const test_host *host, const stanza *v)
{
    algorithm a = algorithm_named(host, v->values[0]);
    message m = stanza_message(v, &a);
    uint8_t extra[6];
    OSSL_PARAM *fields =
        PARAMS(NUMBER("count", stanza_number(v, "Count")), NUMBER("bearer", stanza_number(v, "Bearer")),
               NUMBER("direction", stanza_number(v, "Direction")), OCTETS("extra-iv", extra, 6));

    if (!stanza_bytes(v, "ExtraIV", extra, sizeof extra))
        fields[3] = OSSL_PARAM_construct_end();
    for (int decrypt = 0; decrypt <= (a.cipher != NULL); decrypt++) {
        m.decrypt = decrypt;
        stream s = stream_new(&m);

        check_ok(stream_configure(&s) && stream_init(&s, m.key, NULL, fields) && stream_feed_aad(&s));
        stream_check(&s);
        stream_free(&s);
    }
    message_free(&m);
}

static void by_count_bearer_and_direction(void **state)
{
    for_each_stanza(*state, "*.txt", "Count", run_by_count);
}

/* The same fields in the short IV: five bytes for the 128-bit algorithms, and no tag code for the others. */
static void run_by_short_iv(const test_host *host, const stanza *v)
{
    algorithm a = algorithm_named(host, v->values[0]);
    message m = stanza_message(v, &a);

    if (a.key_len == 16) {
        m.iv_len = 5;
        m.iv[4] = (uint8_t)(stanza_number(v, "Bearer") << 3 | stanza_number(v, "Direction") << 2);
    } else {
        m.iv_len = a.aead ? 12 : 16;
        m.iv[0] = 0;
    }
    check_whole(&m);
    message_free(&m);
}

static void by_short_iv(void **state)
{
    for_each_stanza(*state, "*.txt", "Count", run_by_short_iv);
}

static void run_iterated(const test_host *host, const stanza *v)
{
    EVP_CIPHER_CTX *ctx = EVP_CIPHER_CTX_new();
    uint8_t key[16], block[16], expected[16];
    uint64_t niterations = stanza_number(v, "Iterations");

    stanza_bytes(v, "Key", key, sizeof key);
    stanza_bytes(v, "Plaintext", block, sizeof block);
    for (int encrypt = 1; encrypt >= 0; encrypt--) {
        check_ok(EVP_CipherInit_ex2(ctx, host_cipher(host, v->values[0]), key, NULL, encrypt, NULL));
        for (uint64_t i = 0; i < niterations; i++)
            check(EVP_Cipher(ctx, block, block, sizeof block) == sizeof block);
        stanza_bytes(v, encrypt ? "Ciphertext" : "Plaintext", expected, sizeof expected);
        check_bytes(block, expected, sizeof block);
    }
    EVP_CIPHER_CTX_free(ctx);
}

static void a_million_iterations(void **state)
{
    if (sampling())
        skip();
    for_each_stanza(*state, "*.txt", "Iterations", run_iterated);
}

static void run_polyval(const test_host *host, const stanza *v)
{
    uint8_t a[16], b[16], expected[16], got[16];
    gm_polyval hash;

    stanza_bytes(v, "A", a, sizeof a);
    stanza_bytes(v, "B", b, sizeof b);
    stanza_bytes(v, "Output", expected, sizeof expected);
    gm_polyval_set_key(&hash, host->backend->polyval, b);
    gm_polyval_reset(&hash);
    gm_polyval_update(&hash, a, sizeof a);
    gm_polyval_digest(&hash, got);
    check_bytes(got, expected, sizeof got);
}

static void polyval_products(void **state)
{
    for_each_stanza(*state, "*.txt", "Function", run_polyval);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ciphers),
        cmocka_unit_test(macs),
        cmocka_unit_test(by_count_bearer_and_direction),
        cmocka_unit_test(by_short_iv),
        cmocka_unit_test(a_million_iterations),
        cmocka_unit_test(polyval_products),
    };

    return run_on_every_backend(tests, GM_COUNT(tests));
}

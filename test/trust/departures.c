/*
 * Where gmaccel's SM4 departs from the default provider of OpenSSL 3.6, and what it does instead. Each test's comment
 * says what the default provider does. drop_in.c avoids these cases and finds no other difference.
 *
 * Beyond them, gmaccel may give a reason where the default provider refuses a call without one, and may keep less of a
 * refused call's effects.
 */
#include <openssl/core_dispatch.h>
#include <openssl/err.h>
#include <openssl/proverr.h>
#include <openssl/provider.h>

#include "support/check.h"
#include "support/data.h"
#include "support/host.h"

enum { LEN = 48, TAG_LEN = 12, FAILED = PROV_R_CIPHER_OPERATION_FAILED };

static uint8_t key[32], iv[16], plaintext[LEN], ciphertext[LEN], tag[TAG_LEN], out[2 * LEN];
static test_host *host;
static EVP_CIPHER_CTX *ctx;
static int len;

static void start(const char *name, int encrypt)
{
    check_ok(EVP_CipherInit_ex2(ctx, host_cipher(host, name), key, iv, encrypt, NULL));
    check_ok(EVP_CIPHER_CTX_set_padding(ctx, 0));
}

static int restart(const uint8_t *new_key, const uint8_t *new_iv, int encrypt)
{
    return EVP_CipherInit_ex2(ctx, NULL, new_key, new_iv, encrypt, NULL);
}

static int update(uint8_t *to, const uint8_t *from, int count)
{
    return EVP_CipherUpdate(ctx, to, &len, from, count);
}

static int final(void)
{
    return EVP_CipherFinal_ex(ctx, out, &len);
}

static int ctrl(int command, int count, void *bytes)
{
    return EVP_CIPHER_CTX_ctrl(ctx, command, count, bytes);
}

/* Fills `ciphertext`, and `tag` if the mode has one. */
static void encrypt_whole(const char *name)
{
    start(name, 1);
    check_ok(update(ciphertext, plaintext, LEN) && final());
    if (EVP_CIPHER_CTX_get_mode(ctx) == EVP_CIPH_GCM_MODE || EVP_CIPHER_CTX_get_mode(ctx) == EVP_CIPH_CCM_MODE)
        check_ok(ctrl(EVP_CTRL_AEAD_GET_TAG, TAG_LEN, tag));
}

/* Wrong output. */
static void direction_changes_without_a_key(void **state)
{
    (void)state;
    static const char *const NAMES[] = {"SM4-ECB", "SM4-CBC", "SM4-XTS"};

    for (size_t i = 0; i < GM_COUNT(NAMES); i++) {
        encrypt_whole(NAMES[i]);
        check_ok(restart(NULL, iv, 0) && update(out, ciphertext, LEN));
        check_bytes(out, plaintext, LEN);
    }
}

/* Wrong output. */
static void update_in_place_with_bytes_held_back(void **state)
{
    (void)state;
    encrypt_whole("SM4-CBC");
    start("SM4-CBC", 1);
    memcpy(out, plaintext + 5, LEN - 5);
    check_ok(update(out, plaintext, 5) && update(out, out, LEN - 5));
    check_bytes(out, ciphertext, LEN);
}

/* Accepted, for TLS 1.2's CBC records and for lengths in bits. */
static void tls_version_and_use_bits_are_refused(void **state)
{
    (void)state;
    static const char *const NAMES[] = {"tls-version", "use-bits"};
    unsigned one = 1;

    start("SM4-CBC", 1);
    for (size_t i = 0; i < GM_COUNT(NAMES); i++)
        check_refused(EVP_CIPHER_CTX_set_params(ctx, (OSSL_PARAM[]){OSSL_PARAM_uint(NAMES[i], &one), OSSL_PARAM_END}),
                      PROV_R_NOT_SUPPORTED, NAMES[i]);
}

/* Functions 19 and 20, from OpenSSL 3.5 on. */
static void there_are_no_opaque_key_inits(void **state)
{
    (void)state;
    int no_cache;

    for (const OSSL_ALGORITHM *a = OSSL_PROVIDER_query_operation(host->gmaccel, OSSL_OP_CIPHER, &no_cache);
         a->algorithm_names; a++)
        for (const OSSL_DISPATCH *function = a->implementation; function->function_id; function++)
            check(function->function_id < 19);
}

/* Writes the whole of the last block, past the end of the buffer. */
static void cbc_one_shot_of_part_of_a_block_is_refused(void **state)
{
    (void)state;
    start("SM4-CBC", 1);
    check_refused(EVP_Cipher(ctx, out, plaintext, 20), PROV_R_WRONG_FINAL_BLOCK_LENGTH, "whole blocks");
}

/* Crashes. */
static void xts_copied_before_its_key_has_none(void **state)
{
    (void)state;
    EVP_CIPHER_CTX *original = EVP_CIPHER_CTX_new();

    check_ok(EVP_EncryptInit_ex2(original, host_cipher(host, "SM4-XTS"), NULL, iv, NULL));
    check_ok(EVP_CIPHER_CTX_copy(ctx, original));
    EVP_CIPHER_CTX_free(original);
    check_refused(update(out, plaintext, LEN), FAILED, "no key");
}

/* Carries on, with a counter that no IV went into. */
static void gcm_needs_an_iv_after_a_new_key_in_mid_message(void **state)
{
    (void)state;
    start("SM4-GCM", 1);
    check_ok(update(out, plaintext, 5) && restart(key, NULL, 1));
    check_refused(update(out, plaintext, 5), FAILED, "new IV");
}

/* Takes more data, and further tries at the tag. */
static void gcm_message_ends_at_a_wrong_tag(void **state)
{
    (void)state;
    encrypt_whole("SM4-GCM");
    check_ok(restart(NULL, iv, 0) && update(out, ciphertext, LEN - 1) && ctrl(EVP_CTRL_AEAD_SET_TAG, TAG_LEN, tag));
    check(!final() && ERR_peek_error() == 0); /* in this silence the two agree, and callers rely on it */
    check_refused(update(out, ciphertext, 1), FAILED, "new IV");
}

/* Gives out, or checks against, the tag of an earlier message. */
static void a_tag_serves_one_message(void **state)
{
    (void)state;
    encrypt_whole("SM4-GCM");
    check_ok(restart(NULL, iv, 1) && update(out, plaintext, 5));
    check_refused(ctrl(EVP_CTRL_AEAD_GET_TAG, TAG_LEN, out), PROV_R_INVALID_TAG, "final");
    check_ok(restart(NULL, iv, 0) && ctrl(EVP_CTRL_AEAD_SET_TAG, TAG_LEN, tag) && update(out, ciphertext, LEN));
    check_ok(final() && restart(NULL, iv, 0) && update(out, ciphertext, LEN));
    check_refused(final(), PROV_R_TAG_NOT_SET, "no tag");

    encrypt_whole("SM4-CCM");
    check_ok(restart(NULL, iv, 1) && update(out, plaintext, LEN) && restart(NULL, iv, 0));
    check_refused(update(out, ciphertext, LEN), FAILED, "tag before");
}

/* Pads the associated data there, and so makes a tag that is not GCM's. */
static void gcm_ignores_an_empty_one_shot(void **state)
{
    (void)state;
    for (int empty = 0; empty < 2; empty++) {
        start("SM4-GCM", 1);
        check_ok(update(NULL, plaintext, 5));
        check(!empty || EVP_Cipher(ctx, out, plaintext, 0) == 0);
        check_ok(update(NULL, plaintext, 5) && final() && ctrl(EVP_CTRL_AEAD_GET_TAG, TAG_LEN, empty ? out : tag));
    }
    check_bytes(out, tag, TAG_LEN);
}

/* Writes out of bounds. */
static void gcm_refuses_a_fixed_part_longer_than_the_iv(void **state)
{
    (void)state;
    start("SM4-GCM", 1);
    check_ok(ctrl(EVP_CTRL_AEAD_SET_IVLEN, 3, NULL));
    check_refused(ctrl(EVP_CTRL_AEAD_SET_IV_FIXED, 4, iv), PROV_R_FAILED_TO_GET_PARAMETER, "3-byte IV");
}

/* Keeps using the lengths that held when the key was set. */
static void ccm_lengths_may_follow_the_key(void **state)
{
    (void)state;
    for (int key_first = 0; key_first < 2; key_first++) {
        check_ok(EVP_EncryptInit_ex2(ctx, host_cipher(host, "SM4-CCM"), key_first ? key : NULL, NULL, NULL));
        check_ok(ctrl(EVP_CTRL_AEAD_SET_IVLEN, 13, NULL) && ctrl(EVP_CTRL_AEAD_SET_TAG, 8, NULL));
        check_ok(restart(key_first ? NULL : key, iv, 1) && update(ciphertext, plaintext, 16));
        check_ok(ctrl(EVP_CTRL_AEAD_GET_TAG, 8, ciphertext + 16));
        if (!key_first)
            memcpy(out, ciphertext, 24);
    }
    check_bytes(ciphertext, out, 24);
}

/* Once it has a length, keeps the old nonce until it is given another length. */
static void ccm_takes_a_new_nonce_at_once(void **state)
{
    (void)state;
    encrypt_whole("SM4-CCM");
    check_ok(restart(NULL, plaintext, 1) && update(NULL, NULL, LEN));
    check_ok(restart(NULL, iv, 1) && update(out, plaintext, LEN));
    check_bytes(out, ciphertext, LEN);
}

/* Takes more of either, and makes a tag that is not CCM's. An encryption's final succeeds even with no message. */
static void ccm_takes_associated_data_and_text_once(void **state)
{
    (void)state;
    start("SM4-CCM", 1);
    check_ok(update(NULL, NULL, 5) && update(NULL, plaintext, 5));
    check_refused(update(NULL, plaintext, 5), FAILED, "one update");
    check_refused(final(), FAILED, "5 bytes");
    check_ok(update(out, plaintext, 5));
    check_refused(update(out, plaintext, 0), FAILED, "new IV");
}

/* Fills the whole buffer, from beyond the nonce. */
static void ccm_gives_only_its_nonce(void **state)
{
    (void)state;
    OSSL_PARAM params[] = {OSSL_PARAM_octet_string("iv", out, sizeof out), OSSL_PARAM_END};

    start("SM4-CCM", 1);
    check_ok(EVP_CIPHER_CTX_get_params(ctx, params));
    check(params[0].return_size == 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direction_changes_without_a_key),
        cmocka_unit_test(update_in_place_with_bytes_held_back),
        cmocka_unit_test(tls_version_and_use_bits_are_refused),
        cmocka_unit_test(there_are_no_opaque_key_inits),
        cmocka_unit_test(cbc_one_shot_of_part_of_a_block_is_refused),
        cmocka_unit_test(xts_copied_before_its_key_has_none),
        cmocka_unit_test(gcm_needs_an_iv_after_a_new_key_in_mid_message),
        cmocka_unit_test(gcm_message_ends_at_a_wrong_tag),
        cmocka_unit_test(a_tag_serves_one_message),
        cmocka_unit_test(gcm_ignores_an_empty_one_shot),
        cmocka_unit_test(gcm_refuses_a_fixed_part_longer_than_the_iv),
        cmocka_unit_test(ccm_lengths_may_follow_the_key),
        cmocka_unit_test(ccm_takes_a_new_nonce_at_once),
        cmocka_unit_test(ccm_takes_associated_data_and_text_once),
        cmocka_unit_test(ccm_gives_only_its_nonce),
    };

    random_bytes(key, sizeof key);
    random_bytes(iv, sizeof iv);
    random_bytes(plaintext, sizeof plaintext);
    host = host_open(NULL);
    ctx = EVP_CIPHER_CTX_new();

    int nfailed = cmocka_run_group_tests(tests, NULL, NULL);

    EVP_CIPHER_CTX_free(ctx);
    host_close(host);
    return nfailed != 0;
}

/* The names and sizes that the provider promises, and its refusal of other sizes. */
#include <stdio.h>

#include <openssl/err.h>
#include <openssl/proverr.h>

#include "support/data.h"
#include "support/model.h"
#include "support/stream.h"
#include "support/walk.h"

#define SM4_OID(n) ":1.2.156.10197.1.104." #n

static const struct {
    const char *names;
    int key_len, iv_len, block_size, mode;
} CIPHERS[] = {
    {"SM4-ECB" SM4_OID(1), 16, 0, 16, EVP_CIPH_ECB_MODE},
    {"SM4-CBC:SM4" SM4_OID(2), 16, 16, 16, EVP_CIPH_CBC_MODE},
    {"SM4-OFB:SM4-OFB128" SM4_OID(3), 16, 16, 1, EVP_CIPH_OFB_MODE},
    {"SM4-CFB:SM4-CFB128" SM4_OID(4), 16, 16, 1, EVP_CIPH_CFB_MODE},
    {"SM4-CTR" SM4_OID(7), 16, 16, 1, EVP_CIPH_CTR_MODE},
    {"SM4-GCM" SM4_OID(8), 16, 12, 1, EVP_CIPH_GCM_MODE},
    {"SM4-CCM" SM4_OID(9), 16, 12, 1, EVP_CIPH_CCM_MODE},
    {"SM4-XTS" SM4_OID(10), 32, 16, 1, EVP_CIPH_XTS_MODE},
    {"uBlock-128-128-ECB", 16, 0, 16, EVP_CIPH_ECB_MODE},
    {"uBlock-128-128-CBC:uBlock", 16, 16, 16, EVP_CIPH_CBC_MODE},
    {"uBlock-128-128-CTR", 16, 16, 1, EVP_CIPH_CTR_MODE},
    {"uBlock-128-256-ECB", 32, 0, 16, EVP_CIPH_ECB_MODE},
    {"uBlock-128-256-CBC", 32, 16, 16, EVP_CIPH_CBC_MODE},
    {"uBlock-128-256-CTR", 32, 16, 1, EVP_CIPH_CTR_MODE},
    {"uBlock-256-256-ECB", 32, 0, 32, EVP_CIPH_ECB_MODE},
    {"uBlock-256-256-CBC", 32, 16, 32, EVP_CIPH_CBC_MODE},
    {"uBlock-256-256-CTR", 32, 16, 1, EVP_CIPH_CTR_MODE},
    {"ZUC-128:ZUC", 16, 16, 1, 0},
    {"128-EEA3:ZUC-128-EEA3:128-NEA3:EEA3", 16, 5, 1, 0},
    {"ZUC-256", 32, 16, 1, 0},
    {"ZUC-256-IVTAIL", 39, 16, 1, 0},
    {"256-NEA6", 32, 16, 1, 0},
    {"256-NCA6", 32, 16, 1, EVP_CIPH_GCM_MODE},
};

static const char *const MACS[] = {"128-EIA3:EIA3:ZUC-128-EIA3:128-NIA3", "ZUC-256-MAC", "256-NIA6"};

/* Each name fetches the algorithm, which goes by the first. */
static algorithm check_names(const test_host *host, const char *names, bool mac)
{
    char list[128], *rest = NULL;

    (void)snprintf(list, sizeof list, "%s", names);
    algorithm a = algorithm_named(host, strtok_r(list, ":", &rest));

    for (const char *name = list; name; name = strtok_r(NULL, ":", &rest)) {
        describe_case("%s", name);
        check(mac ? host_mac(host, name) == a.mac : host_cipher(host, name) == a.cipher);
    }
    return a;
}

static void exactly_the_promised_algorithms(void **state)
{
    const test_host *host = *state;

    check(host->nciphers == GM_COUNT(CIPHERS) && host->nmacs == GM_COUNT(MACS));
    for (size_t i = 0; i < GM_COUNT(MACS); i++)
        check_names(host, MACS[i], true);
    for (size_t i = 0; i < GM_COUNT(CIPHERS); i++) {
        algorithm a = check_names(host, CIPHERS[i].names, false);

        check(EVP_CIPHER_get_key_length(a.cipher) == CIPHERS[i].key_len);
        check(EVP_CIPHER_get_iv_length(a.cipher) == CIPHERS[i].iv_len);
        check(EVP_CIPHER_get_block_size(a.cipher) == CIPHERS[i].block_size);
        check(EVP_CIPHER_get_mode(a.cipher) == CIPHERS[i].mode);
        check(a.aead == (CIPHERS[i].mode == EVP_CIPH_GCM_MODE || CIPHERS[i].mode == EVP_CIPH_CCM_MODE));
    }
}

/* `openssl enc` and others copy the reported length into buffers of EVP_MAX_IV_LENGTH. */
static void no_iv_is_reported_above_16(void **state)
{
    const test_host *host = *state;
    EVP_CIPHER_CTX *ctx = EVP_CIPHER_CTX_new();

    for (size_t i = 0; i < host->nciphers; i++) {
        describe_case("%s", EVP_CIPHER_get0_name(host->ciphers[i]));
        check(EVP_CIPHER_get_iv_length(host->ciphers[i]) <= 16);
        check_ok(EVP_EncryptInit_ex2(ctx, host->ciphers[i], NULL, NULL, NULL));
        check(EVP_CIPHER_CTX_get_iv_length(ctx) <= 16);
    }
    EVP_CIPHER_CTX_free(ctx);
}

static bool takes_long_iv(const algorithm *a)
{
    return a->cipher && !a->aead && a->iv_lens >= LEN(17);
}

static void set_long_iv_each_way(const algorithm *a)
{
    message m = message_new(a, 64, 0);

    message_new_iv(&m, random_len_in(a->iv_lens & ~LEN(16)));
    model_answer(&m);
    /* Before 3.0.12, the host reads the length before it passes on an init's parameters. */
    for (int way = OpenSSL_version_num() < 0x300000c0; way < 3; way++) {
        stream s = stream_new(&m);
        OSSL_PARAM *ivlen = PARAMS(OSSL_PARAM_size_t("ivlen", &m.iv_len));

        message_describe(&m, "way", (size_t)way);
        if (way == 1)
            check_ok(stream_set(&s, ivlen));
        if (way == 2)
            check_ok(EVP_CIPHER_CTX_ctrl(s.cipher, EVP_CTRL_AEAD_SET_IVLEN, (int)m.iv_len, NULL));
        check_ok(stream_init(&s, m.key, m.iv, way == 0 ? ivlen : NULL));
        check(EVP_CIPHER_CTX_get_iv_length(s.cipher) == (int)m.iv_len);
        stream_check(&s);
        check_ok(EVP_EncryptInit_ex2(s.cipher, a->cipher, NULL, NULL, NULL));
        check(EVP_CIPHER_CTX_get_iv_length(s.cipher) == 16);
        stream_free(&s);
    }
    message_free(&m);
}

static void a_long_iv_arrives_whole_after_ivlen(void **state)
{
    for_each_algorithm(*state, takes_long_iv, set_long_iv_each_way);
}

static void check_recovers(stream *s)
{
    check_ok(stream_start(s));
    stream_check(s);
    stream_free(s);
    message_free(s->message);
}

static void try_iv_lengths(const algorithm *a)
{
    message m = answered_message(a, 64, 0);
    stream s = stream_new(&m);
    uint8_t zeros[300] = {0};

    for (size_t len = 0; len < sizeof zeros; len++) {
        bool valid = a->mode == EVP_CIPH_GCM_MODE ? len >= 1 && len <= 128 : len_in(len, a->iv_lens);
        int result = stream_set(&s, a->mac ? PARAMS(OCTETS("iv", zeros, len)) : PARAMS(NUMBER("ivlen", len)));
        char got[32];

        describe_case("%s, IV of %zu", a->name, len);
        (void)snprintf(got, sizeof got, "got %zu", len);
        if (valid)
            check_ok(result);
        else
            check_refused(result, PROV_R_INVALID_IV_LENGTH, got);
    }
    check_recovers(&s);
}

/* The other block modes ignore ivlen, as the default provider's do. */
static bool checks_iv_length(const algorithm *a)
{
    return a->zuc || a->aead || takes_long_iv(a);
}

static void other_iv_lengths_are_refused(void **state)
{
    for_each_algorithm(*state, checks_iv_length, try_iv_lengths);
}

static void try_key_lengths(const algorithm *a)
{
    message m = answered_message(a, 64, 0);
    stream s = stream_new(&m);

    for (size_t len = 1; len <= MESSAGE_MAX_KEY_LEN; len++) {
        describe_case("%s, key of %zu", a->name, len);
        if (len == a->key_len)
            continue;
        if (a->mac) {
            check_refused(EVP_MAC_init(s.mac, m.key, len, NULL), PROV_R_INVALID_KEY_LENGTH, a->name);
            check_refused(stream_set(&s, PARAMS(OCTETS("key", m.key, len))), PROV_R_INVALID_KEY_LENGTH, a->name);
        } else {
            check(EVP_CIPHER_CTX_set_key_length(s.cipher, (int)len) <= 0);
            ERR_clear_error();
        }
    }
    check_recovers(&s);
}

static void other_key_lengths_are_refused(void **state)
{
    for_each_algorithm(*state, NULL, try_key_lengths);
}

static void run_without_key(const algorithm *a)
{
    message m = answered_message(a, 64, 0);
    stream s = stream_new(&m);
    /* The default provider's GCM, CCM and XTS have one reason for most failures. */
    int reason = !a->zuc && (a->aead || a->one_update) ? PROV_R_CIPHER_OPERATION_FAILED : PROV_R_NO_KEY_SET;

    check_ok(stream_configure(&s) && stream_init(&s, NULL, m.iv, NULL));
    check_refused(stream_feed(&s, m.len), reason, "key");
    if (a->mode != EVP_CIPH_XTS_MODE) /* its final does nothing */
        check_refused(stream_final(&s), reason, "key");
    check(all_bytes_are(m.out, m.len, UNWRITTEN) && all_bytes_are(m.tag_out, m.tag_len, UNWRITTEN));
    check_recovers(&s);
}

static void a_missing_key_is_refused(void **state)
{
    for_each_algorithm(*state, NULL, run_without_key);
}

static void update_with_nothing(const algorithm *a)
{
    message m = answered_message(a, 64, 0);
    stream s = stream_new(&m);
    int written = -1;

    check_ok(stream_start(&s) && stream_feed(&s, 5));
    check_ok(a->mac ? EVP_MAC_update(s.mac, NULL, 0) : EVP_CipherUpdate(s.cipher, m.out, &written, NULL, 0));
    check(a->mac || written == 0);
    stream_check(&s);
    stream_free(&s);
    message_free(&m);
}

static void an_empty_update_may_have_no_buffer(void **state)
{
    for_each_algorithm(*state, algorithm_streams, update_with_nothing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exactly_the_promised_algorithms),     cmocka_unit_test(no_iv_is_reported_above_16),
        cmocka_unit_test(a_long_iv_arrives_whole_after_ivlen), cmocka_unit_test(other_iv_lengths_are_refused),
        cmocka_unit_test(other_key_lengths_are_refused),       cmocka_unit_test(a_missing_key_is_refused),
        cmocka_unit_test(an_empty_update_may_have_no_buffer),
    };

    return run_on_every_backend(tests, GM_COUNT(tests));
}

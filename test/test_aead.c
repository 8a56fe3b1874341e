/* SM4-GCM, SM4-CCM and 256-NCA6: tags, state between messages, limits, and TLS 1.2 records. */
#include <openssl/core_dispatch.h>
#include <openssl/err.h>
#include <openssl/proverr.h>
#include <openssl/provider.h>

#include "support/data.h"
#include "support/model.h"
#include "support/stream.h"
#include "support/walk.h"

static bool is_ccm(const algorithm *a)
{
    return a->mode == EVP_CIPH_CCM_MODE;
}

static bool is_sm4_aead(const algorithm *a)
{
    return a->aead && !a->zuc;
}

/* The reasons are the default provider's, and its GCM and CCM have this one for most failures. */
enum { FAILED = PROV_R_CIPHER_OPERATION_FAILED };

/* GCM has one reason for every misuse of the tag parameter. */
static int tag_reason(const algorithm *a, int reason)
{
    return a->mode == EVP_CIPH_GCM_MODE ? PROV_R_INVALID_TAG : reason;
}

static int set_tag(const stream *s, const uint8_t *tag, size_t len)
{
    return stream_set(s, PARAMS(OCTETS("tag", tag, len)));
}

static int get_tag(const stream *s, size_t len)
{
    return stream_get(s, PARAMS(OCTETS("tag", s->message->tag_out, len)));
}

static int bare_final(const stream *s)
{
    int written = 0;

    return EVP_CipherFinal_ex(s->cipher, s->message->out, &written);
}

static void check_rejected_with_flip(stream *s, uint8_t *byte)
{
    const message *m = s->message;
    uint8_t flip = (uint8_t)(1 << random_below(8));

    *byte ^= flip;
    check_ok(stream_start(s));
    if (m->algorithm->zuc || is_ccm(m->algorithm))
        check_refused(stream_finish(s), m->algorithm->zuc ? PROV_R_BAD_DECRYPT : FAILED, "tag");
    else
        check(!stream_finish(s) && ERR_peek_error() == 0);
    if (is_ccm(m->algorithm))
        check(all_bytes_are(m->out, m->len, 0));
    *byte ^= flip;
    check_ok(stream_start(s));
    stream_check(s);
}

static void damage_each_part(const algorithm *a)
{
    for (size_t tag_len = 0; tag_len <= 16; tag_len++) {
        if (!len_in(tag_len, a->tag_lens))
            continue;

        message m = message_new(a, 1 + random_below(100), 1 + random_below(40));

        m.tag_len = tag_len;
        m.decrypt = true;
        model_answer(&m);
        message_describe(&m, "tag length", tag_len);

        stream s = stream_new(&m);

        check_ok(stream_start(&s));
        stream_check(&s);
        for (size_t i = sampling() ? tag_len - 1 : 0; i < tag_len; i++)
            check_rejected_with_flip(&s, m.tag + i);
        check_rejected_with_flip(&s, m.ciphertext + m.len - 1);
        check_rejected_with_flip(&s, m.aad + m.aad_len - 1);
        check_rejected_with_flip(&s, m.iv + m.iv_len - 1);
        stream_free(&s);
        message_free(&m);
    }
}

static void good_damaged_good_on_one_context(void **state)
{
    for_each_algorithm(*state, algorithm_is_aead, damage_each_part);
}

/* The second round repeats the message, so that the first round's tag would pass if it were kept. */
static void decrypt_without_tag(const algorithm *a)
{
    message m = message_new(a, 50, 9);

    m.tag_len = is_ccm(a) ? 12 : 16;
    message_new_iv(&m, is_ccm(a) ? 7 : (size_t)EVP_CIPHER_get_iv_length(a->cipher));
    model_answer(&m);
    m.decrypt = true;

    stream s = stream_new(&m);

    for (int round = 0; round < 2; round++) {
        describe_case("%s, round %d", a->name, round);
        check_ok(stream_init(&s, m.key, m.iv, NULL) && stream_feed_aad(&s));
        check_refused(stream_feed(&s, m.len) && bare_final(&s), is_ccm(a) ? FAILED : PROV_R_TAG_NOT_SET, "tag");
        if (is_ccm(a))
            check(memcmp(m.out, m.plaintext, m.len) != 0);
        check_ok(stream_start(&s));
        stream_check(&s);
    }
    if (!is_ccm(a)) {
        check_ok(stream_init(&s, NULL, m.iv, NULL) && stream_feed_aad(&s) && stream_feed(&s, m.len));
        check_ok(set_tag(&s, m.tag, m.tag_len) && bare_final(&s));
        message_check(&m);
    }
    stream_free(&s);
    message_free(&m);
}

static void a_missing_tag_fails_and_a_late_one_serves(void **state)
{
    for_each_algorithm(*state, algorithm_is_aead, decrypt_without_tag);
}

static void misuse_tags(const algorithm *a)
{
    message m = answered_message(a, 50, 9);
    stream s = stream_new(&m);

    check_refused(set_tag(&s, m.tag, m.tag_len), tag_reason(a, PROV_R_TAG_NOT_NEEDED), "tag");
    check_ok(stream_start(&s));
    check_refused(get_tag(&s, m.tag_len), tag_reason(a, PROV_R_TAG_NOT_SET), "tag");
    stream_check(&s);
    m.decrypt = true;
    check_ok(stream_init(&s, NULL, NULL, NULL));
    for (size_t len = 0; len <= MESSAGE_MAX_TAG_LEN; len++) {
        describe_case("%s, tag of %zu", a->name, len);
        if (len_in(len, a->mode == EVP_CIPH_GCM_MODE ? LENS(1, 16) : a->tag_lens))
            check_ok(set_tag(&s, m.tag, len));
        else
            check_refused(set_tag(&s, m.tag, len),
                          !len || a->mode != EVP_CIPH_GCM_MODE ? tag_reason(a, PROV_R_INVALID_TAG_LENGTH)
                                                               : PROV_R_FAILED_TO_GET_PARAMETER,
                          "tag");
    }
    check_ok(stream_start(&s));
    stream_check(&s);
    check_refused(get_tag(&s, m.tag_len), tag_reason(a, PROV_R_TAG_NOT_SET), "tag");
    stream_free(&s);
    message_free(&m);
}

static void tags_of_the_wrong_length_or_at_the_wrong_time(void **state)
{
    for_each_algorithm(*state, algorithm_is_aead, misuse_tags);
}

static void misorder_data(const algorithm *a)
{
    message m = answered_message(a, 50, 9);
    stream s = stream_new(&m);
    int written = 0;

    check_ok(stream_start(&s) && stream_feed(&s, m.len));
    check_refused(EVP_CipherUpdate(s.cipher, NULL, &written, m.aad, 1), a->zuc ? PROV_R_INVALID_STATE : FAILED,
                  is_ccm(a) ? "IV" : "associated data");
    check_ok(stream_start(&s));
    stream_check(&s);

    s.nin = s.nout = 0;
    message_prepare(&m);
    check_refused(stream_feed(&s, m.len), a->zuc ? PROV_R_INVALID_IV_LENGTH : FAILED, "IV");
    check(all_bytes_are(m.out, m.len, UNWRITTEN));
    check_ok(stream_init(&s, NULL, m.iv, NULL) && stream_feed_aad(&s));
    stream_check(&s);
    stream_free(&s);
    message_free(&m);
}

static void no_aad_after_text_and_no_text_after_final(void **state)
{
    for_each_algorithm(*state, algorithm_is_aead, misorder_data);
}

static void sweep_aad(const algorithm *a)
{
    static const size_t LONG_LENS[] = {0xfeff, 0xff00}; /* where CCM's length prefix grows */

    for (size_t i = 0; i < 600 + (sampling() ? 0 : GM_COUNT(LONG_LENS)); i++) {
        if (sweep_takes(i, 300)) {
            message m = answered_message(a, random_below(3) * random_below(40), i < 600 ? i : LONG_LENS[i - 600]);

            message_describe(&m, "AAD length", m.aad_len);
            check_whole(&m);
            message_free(&m);
        }
    }
}

static void aad_of_every_length(void **state)
{
    for_each_algorithm(*state, algorithm_is_aead, sweep_aad);
}

static void gcm_counter_wraps_at_32_bits(void **state)
{
    static const uint32_t EDGES[] = {0, 1 << 8, 1 << 16, 1U << 31};
    algorithm a = algorithm_named(*state, "SM4-GCM");
    size_t batch_nblocks = a.batch_len / 16;

    for (size_t i = 0; i < GM_COUNT(EDGES); i++) {
        for (uint32_t before = 0; before <= batch_nblocks + 2; before++) {
            if (!sweep_takes(before, batch_nblocks))
                continue;

            message m = message_new(&a, a.batch_len + 53, 5), ctr = m;
            algorithm sm4_ctr = algorithm_named(*state, "SM4-CTR");
            uint8_t j0[16];

            memset(j0, 0xff, sizeof j0);
            gm_store_be32(j0 + 12, EDGES[i] - before - 1);
            model_gcm_iv_for(&m, j0);
            model_answer(&m);
            message_describe(&m, "blocks before the carry", before);
            check_whole(&m);
            check_cut(&m, 16 * (size_t)before + random_below(2));

            /* CTR shows that the IV did give that counter. */
            gm_store_be32(j0 + 12, EDGES[i] - before);
            ctr.algorithm = &sm4_ctr;
            ctr.iv = j0;
            ctr.iv_len = ctr.len = 16;
            ctr.aad_len = ctr.tag_len = 0;
            check_whole(&ctr);
            message_free(&m);
        }
    }
}

static void gcm_ivs_of_every_length(void **state)
{
    algorithm a = algorithm_named(*state, "SM4-GCM");
    message m = message_new(&a, 33, 5);

    for (size_t iv_len = 1; iv_len <= 128; iv_len++) {
        if (sweep_takes(iv_len, 64)) {
            message_new_iv(&m, iv_len);
            model_answer(&m);
            message_describe(&m, "IV length", iv_len);
            check_whole(&m);
        }
    }
    message_free(&m);
}

static void gcm_makes_up_a_missing_iv(void **state)
{
    algorithm a = algorithm_named(*state, "SM4-GCM");
    message m = message_new(&a, 33, 5);
    uint8_t last[12] = {0};

    m.iv_len = sizeof last;
    for (int round = 0; round < 2; round++) {
        stream s = stream_new(&m);

        check_ok(stream_init(&s, m.key, NULL, NULL) && stream_feed_aad(&s) && stream_finish(&s));
        check_ok(stream_get(&s, PARAMS(OCTETS("iv", m.iv, m.iv_len))));
        check(memcmp(m.iv, last, sizeof last) != 0);
        memcpy(last, m.iv, sizeof last);
        model_answer(&m);
        message_check(&m);
        stream_free(&s);
    }
    message_free(&m);
}

static void (*function_of(const OSSL_DISPATCH *functions, int id))(void)
{
    for (; functions->function_id != id; functions++)
        check(functions->function_id != 0);
    return functions->function;
}

/* EVP's lengths are ints, so this calls the provider as the core does. The length must be refused before any byte is
 * touched: only 16 exist. */
static void gcm_refuses_more_than_its_counter_covers(void **state)
{
    const test_host *host = *state;
    int no_cache = 0;
    const OSSL_ALGORITHM *row = OSSL_PROVIDER_query_operation(host->gmaccel, OSSL_OP_CIPHER, &no_cache);
    uint8_t bytes[16] = {0};
    size_t written = 0, limit = (size_t)(((uint64_t)1 << 36) - 32);

    if (sizeof limit < 8)
        skip();
    while (!strstr(row->algorithm_names, "SM4-GCM"))
        row++;

    const OSSL_DISPATCH *f = row->implementation;
    OSSL_FUNC_cipher_update_fn *update = (OSSL_FUNC_cipher_update_fn *)function_of(f, OSSL_FUNC_CIPHER_UPDATE);
    void *ctx = ((OSSL_FUNC_cipher_newctx_fn *)function_of(f, OSSL_FUNC_CIPHER_NEWCTX))(
        OSSL_PROVIDER_get0_provider_ctx(host->gmaccel));

    check_ok(((OSSL_FUNC_cipher_encrypt_init_fn *)function_of(f, OSSL_FUNC_CIPHER_ENCRYPT_INIT))(ctx, bytes, 16, bytes,
                                                                                                 12, NULL));
    check_ok(update(ctx, bytes, &written, 16, bytes, 16));
    check_refused(update(ctx, bytes, &written, SIZE_MAX, bytes, limit - 15), FAILED, "more than");
    check_refused(update(ctx, bytes, &written, SIZE_MAX, bytes, SIZE_MAX - 15), FAILED, "more than");
    check_refused(update(ctx, bytes, &written, 15, bytes, 16), PROV_R_OUTPUT_BUFFER_TOO_SMALL, "15");
    ((OSSL_FUNC_cipher_freectx_fn *)function_of(f, OSSL_FUNC_CIPHER_FREECTX))(ctx);
}

static void ccm_length_field(void **state)
{
    algorithm a = algorithm_named(*state, "SM4-CCM");

    for (size_t iv_len = sampling() ? 13 : 7; iv_len <= 13; iv_len++) {
        message m = message_new(&a, iv_len == 13 ? 65535 : 65536, 3);

        message_new_iv(&m, iv_len);
        model_answer(&m);
        message_describe(&m, "nonce length", iv_len);
        check_whole(&m);
        message_free(&m);
    }

    message m = message_new(&a, 65536, 0);
    stream s = stream_new(&m);

    message_new_iv(&m, 13);
    check_refused(stream_start(&s), FAILED, "65536");
    check_ok(stream_init(&s, m.key, m.iv, NULL));
    check_refused(stream_feed(&s, m.len), FAILED, "65536");
    m.len = 100;
    check_ok(stream_start(&s));
    check_refused(stream_feed(&s, 99), FAILED, "99");
    check(all_bytes_are(m.out, 65536, UNWRITTEN));
    stream_free(&s);
    message_free(&m);
}

static void nca6_tag_length_is_fixed_by_the_first_data(void **state)
{
    algorithm a = algorithm_named(*state, "256-NCA6");
    message m = message_new(&a, 50, 0);

    check(EVP_CIPHER_get_mode(a.cipher) == EVP_CIPH_GCM_MODE);
    m.tag_len = 8;
    model_answer(&m);
    for (int decrypt = 0; decrypt <= 1; decrypt++) {
        m.decrypt = decrypt;
        stream s = stream_new(&m);

        check_ok(stream_start(&s) && stream_feed(&s, 1));
        check(EVP_CIPHER_CTX_get_tag_length(s.cipher) == 8);
        check(m.out[0] == (decrypt ? m.plaintext : m.ciphertext)[0]);
        check_refused(set_tag(&s, decrypt ? m.tag : NULL, 7), PROV_R_INVALID_TAG_LENGTH, "tag");
        stream_check(&s);
        for (size_t len = 7; len <= 9 && !decrypt; len += 2)
            check_refused(get_tag(&s, len), PROV_R_INVALID_TAG_LENGTH, "tag");
        stream_free(&s);
    }
    message_free(&m);
}

enum { FIXED_LEN = 4, EXPLICIT_LEN = 8, PAYLOAD_LEN = 77, RECORD_LEN = EXPLICIT_LEN + PAYLOAD_LEN + 16 };

static stream record_stream(const message *m)
{
    stream s = stream_new(m);

    check_ok(stream_configure(&s) && stream_init(&s, m->key, NULL, NULL));
    check_ok(EVP_CIPHER_CTX_ctrl(s.cipher, EVP_CTRL_AEAD_SET_IV_FIXED, FIXED_LEN, m->iv));
    return s;
}

/* libssl gives the length of what is in the record so far, and the cipher authenticates that of the payload. */
static int process_record(const stream *s, uint8_t *record)
{
    uint8_t header[EVP_AEAD_TLS1_AAD_LEN];
    int written = 0;

    memcpy(header, s->message->aad, sizeof header);
    header[12] = s->message->decrypt ? RECORD_LEN : RECORD_LEN - 16;
    check(EVP_CIPHER_CTX_ctrl(s->cipher, EVP_CTRL_AEAD_TLS1_AAD, sizeof header, header) == 16);
    return EVP_CipherUpdate(s->cipher, record, &written, record, RECORD_LEN) ? written : 0;
}

static void exchange_records(const algorithm *a)
{
    message m = message_new(a, PAYLOAD_LEN, EVP_AEAD_TLS1_AAD_LEN);
    uint8_t record[RECORD_LEN], damaged[RECORD_LEN], *payload = record + EXPLICIT_LEN;

    m.tag_len = 16;
    m.aad[11] = 0;
    m.aad[12] = PAYLOAD_LEN;
    message_new_iv(&m, FIXED_LEN + EXPLICIT_LEN);

    message received = m;

    received.decrypt = true;
    stream sender = record_stream(&m), receiver = record_stream(&received);

    for (int i = 0; i < 3; i++) {
        counter_add(m.aad, 8, 1);
        counter_add(m.iv + FIXED_LEN, EXPLICIT_LEN, 1);
        memcpy(payload, m.plaintext, PAYLOAD_LEN);
        check(process_record(&sender, record) == RECORD_LEN);
        if (i > 0)
            check_bytes(record, m.iv + FIXED_LEN, EXPLICIT_LEN);
        memcpy(m.iv + FIXED_LEN, record, EXPLICIT_LEN);
        model_answer(&m);
        check_bytes(payload, m.ciphertext, PAYLOAD_LEN);
        check_bytes(payload + PAYLOAD_LEN, m.tag, 16);

        memcpy(damaged, record, RECORD_LEN);
        damaged[random_below(RECORD_LEN)] ^= 1;
        check_refused(process_record(&receiver, damaged), FAILED, "tag");
        check(all_bytes_are(damaged + EXPLICIT_LEN, PAYLOAD_LEN, 0));
        check(process_record(&receiver, record) == PAYLOAD_LEN);
        check_bytes(payload, m.plaintext, PAYLOAD_LEN);
    }
    stream_free(&sender);
    stream_free(&receiver);
    message_free(&m);
}

static void tls_1_2_records(void **state)
{
    for_each_algorithm(*state, is_sm4_aead, exchange_records);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(good_damaged_good_on_one_context),
        cmocka_unit_test(a_missing_tag_fails_and_a_late_one_serves),
        cmocka_unit_test(tags_of_the_wrong_length_or_at_the_wrong_time),
        cmocka_unit_test(no_aad_after_text_and_no_text_after_final),
        cmocka_unit_test(aad_of_every_length),
        cmocka_unit_test(gcm_counter_wraps_at_32_bits),
        cmocka_unit_test(gcm_ivs_of_every_length),
        cmocka_unit_test(gcm_makes_up_a_missing_iv),
        cmocka_unit_test(gcm_refuses_more_than_its_counter_covers),
        cmocka_unit_test(ccm_length_field),
        cmocka_unit_test(nca6_tag_length_is_fixed_by_the_first_data),
        cmocka_unit_test(tls_1_2_records),
    };

    return run_on_every_backend(tests, GM_COUNT(tests));
}

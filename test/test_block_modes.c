/* ECB, CBC, CTR, CFB, OFB and XTS: counters, padding, IVs, and what they refuse. */
#include <stdlib.h>

#include <openssl/proverr.h>

#include "support/data.h"
#include "support/model.h"
#include "support/stream.h"
#include "support/walk.h"

static bool is_ctr(const algorithm *a)
{
    return a->mode == EVP_CIPH_CTR_MODE;
}

static bool pads(const algorithm *a)
{
    return a->unit_len > 1;
}

static bool is_plain_mode(const algorithm *a)
{
    return !a->zuc && !a->aead && !a->one_update;
}

static bool chains(const algorithm *a)
{
    return is_plain_mode(a) && a->mode != EVP_CIPH_ECB_MODE;
}

static void carry_everywhere(const algorithm *a)
{
    static const size_t WIDTHS[] = {1, 2, 4, 8, 12, 16, 24, 32};
    size_t batch_nblocks = a->batch_len / a->block_len;

    for (size_t i = 0; i < GM_COUNT(WIDTHS) && WIDTHS[i] <= a->block_len; i++) {
        for (size_t before = 1; before <= batch_nblocks + 2; before++) {
            if (!sweep_takes(before, batch_nblocks))
                continue;

            message m =
                message_new(a, (random_below(2) ? a->batch_len : before * a->block_len) + 3 * a->block_len + 1, 0);

            message_new_iv(&m, a->block_len);
            memset(m.iv + a->block_len - WIDTHS[i], 0xff, WIDTHS[i]);
            m.iv[a->block_len - 1] = (uint8_t)-before;
            model_answer(&m);
            describe_case("%s, a carry out of %zu bytes after %zu blocks", a->name, WIDTHS[i], before);
            check_whole(&m);
            check_cut(&m, before * a->block_len - random_below(2));
            message_free(&m);
        }
    }
}

static void counter_carries_at_each_place_in_a_batch(void **state)
{
    for_each_algorithm(*state, is_ctr, carry_everywhere);
}

static stream padded_stream(const message *m)
{
    stream s = stream_new(m);

    check_ok(EVP_CIPHER_CTX_set_padding(s.cipher, 1) && stream_start(&s));
    return s;
}

static void pad_and_unpad(const algorithm *a)
{
    for (size_t len = 0; len <= 3 * a->block_len; len++) {
        size_t npad = a->block_len - len % a->block_len;
        message m = message_new(a, len + npad, 0);

        memset(m.plaintext + len, (int)npad, npad);
        model_answer(&m);
        message_describe(&m, "padding of", npad);

        stream s = padded_stream(&m);

        check_ok(stream_feed(&s, len) && stream_final(&s));
        check(s.nout == m.len);
        message_check(&m);

        m.decrypt = true;
        check_ok(stream_start(&s) && stream_feed(&s, random_below(m.len)) && stream_feed(&s, m.len - s.nin));
        check(s.nout == m.len - a->block_len);
        check_ok(stream_final(&s));
        check(s.nout == len);
        check_bytes(m.out, m.plaintext, len);
        stream_free(&s);
        message_free(&m);
    }
}

static void padding_of_every_length(void **state)
{
    for_each_algorithm(*state, pads, pad_and_unpad);
}

/* The last block ends in `last` repeated, but for the byte that lies `damaged` places before the end, if any. */
static void check_bad_padding(const algorithm *a, size_t last, size_t damaged)
{
    message m = message_new(a, 2 * a->block_len, 0);

    memset(m.plaintext, (int)last, m.len);
    if (damaged)
        m.plaintext[m.len - damaged] ^= (uint8_t)(1 << random_below(8));
    model_answer(&m);
    m.decrypt = true;
    describe_case("%s, padding byte %zu, damaged at %zu", a->name, last, damaged);

    stream s = padded_stream(&m);

    check_refused(stream_finish(&s), PROV_R_BAD_DECRYPT, "padding");
    check(all_bytes_are(m.out + a->block_len, a->block_len, UNWRITTEN));
    stream_free(&s);
    message_free(&m);
}

static void refuse_bad_padding(const algorithm *a)
{
    for (size_t last = 0; last < 256; last++)
        if ((last == 0 || last > a->block_len) && sweep_takes(last, 128))
            check_bad_padding(a, last, 0);
    check_bad_padding(a, a->block_len + 1, 0);
    for (size_t last = 2; last <= a->block_len; last++)
        for (size_t damaged = sampling() ? last : 2; damaged <= last; damaged++)
            check_bad_padding(a, last, damaged);
}

static void every_padding_byte_is_checked(void **state)
{
    for_each_algorithm(*state, pads, refuse_bad_padding);
}

static void refuse_partial_blocks(const algorithm *a)
{
    message m = answered_message(a, 2 * a->block_len, 0);

    for (int decrypt = 0; decrypt <= 1; decrypt++) {
        m.decrypt = decrypt;
        stream s = stream_new(&m);

        check_ok(stream_start(&s) && stream_feed(&s, m.len - 1));
        check_refused(stream_final(&s), PROV_R_WRONG_FINAL_BLOCK_LENGTH, "block");
        check(all_bytes_are(m.out + a->block_len, a->block_len, UNWRITTEN));
        check_ok(stream_start(&s));
        stream_check(&s);
        stream_free(&s);
    }
    for (size_t len = 0; len < m.len; len += a->block_len + 1) {
        stream s = padded_stream(&m);

        check_ok(stream_feed(&s, len));
        check_refused(stream_final(&s), PROV_R_WRONG_FINAL_BLOCK_LENGTH, "block");
        stream_free(&s);
    }
    message_free(&m);
}

static void a_partial_last_block_is_refused(void **state)
{
    for_each_algorithm(*state, pads, refuse_partial_blocks);
}

static void resume_from_updated_iv(const algorithm *a)
{
    size_t n = a->block_len;

    for (int i = 0; i < 8; i++) {
        message m = answered_message(a, 5 * n, 0);
        uint8_t next[32] = {0};

        memcpy(next, m.iv, m.iv_len);
        if (is_ctr(a))
            counter_add(next, n, 3);
        else
            memcpy(next, m.ciphertext + 2 * n, n);
        if (a->mode == EVP_CIPH_OFB_MODE)
            gm_xor(next, next, m.plaintext + 2 * n, n);
        m.decrypt = i % 2;
        message_describe(&m, "decrypting", m.decrypt);

        stream s = stream_new(&m);

        check_ok(stream_start(&s) && stream_feed(&s, 3 * n));
        check_octets(&s, "iv", m.iv, m.iv_len);
        check_octets(&s, "updated-iv", next, n);
        if (n == 32)
            check_refused(stream_get(&s, PARAMS(OCTETS("updated-iv", m.tag_out, 16))), PROV_R_FAILED_TO_SET_PARAMETER,
                          "updated-iv");
        stream_free(&s);

        message rest = m;

        rest.iv = next;
        rest.iv_len = n;
        rest.len = 2 * n;
        rest.plaintext += 3 * n;
        rest.ciphertext += 3 * n;
        check_whole(&rest);
        message_free(&m);
    }
}

static void iv_and_updated_iv(void **state)
{
    for_each_algorithm(*state, chains, resume_from_updated_iv);
}

/* CBC, CFB and OFB go back to the original IV. CTR keeps its counter and drops the rest of the block. */
static void reinit_without_iv(const algorithm *a)
{
    for (int with_key = 0; with_key <= 1; with_key++) {
        message m = message_new(a, 3 * a->block_len, 0);
        stream s = stream_new(&m);
        unsigned num = 0;

        message_new_iv(&m, a->block_len);
        check_ok(stream_start(&s) && stream_feed(&s, a->block_len + 4));
        check_ok(stream_get(&s, PARAMS(OSSL_PARAM_uint("num", &num))));
        check(num == (pads(a) ? 0 : 4));
        check_ok(stream_init(&s, with_key ? m.key : NULL, NULL, NULL));
        if (is_ctr(a))
            counter_add(m.iv, m.iv_len, 2);
        model_answer(&m);
        stream_check(&s);
        stream_free(&s);
        message_free(&m);
    }
}

static void an_init_without_an_iv(void **state)
{
    for_each_algorithm(*state, chains, reinit_without_iv);
}

static void run_without_iv(const algorithm *a)
{
    message m = message_new(a, 3 * a->block_len, 0);
    stream s = stream_new(&m);

    memset(m.iv, 0, m.iv_len);
    model_answer(&m);
    check_ok(stream_init(&s, m.key, NULL, NULL));
    stream_check(&s);
    stream_free(&s);
    message_free(&m);
}

static void a_missing_iv_is_zeros(void **state)
{
    for_each_algorithm(*state, chains, run_without_iv);
}

static void call_one_shot(const algorithm *a)
{
    message m = answered_message(a, 4 * a->block_len, 0);

    for (int decrypt = 0; decrypt <= 1; decrypt++) {
        m.decrypt = decrypt;
        stream s = padded_stream(&m);

        for (size_t at = 0, len = a->block_len; at < m.len; at += len, len *= 3)
            check(EVP_Cipher(s.cipher, m.out + at, m.in + at, (unsigned)len) == (int)len);
        message_check(&m);
        stream_free(&s);
    }
    message_free(&m);
}

static void evp_cipher_neither_pads_nor_holds_back(void **state)
{
    for_each_algorithm(*state, is_plain_mode, call_one_shot);
}

static void refuse_legacy_parameters(const algorithm *a)
{
    message m = answered_message(a, 64, 0);
    stream s = stream_new(&m);

    check_ok(stream_start(&s));
    check_refused(stream_set(&s, PARAMS(NUMBER("tls-version", 0x303))), PROV_R_NOT_SUPPORTED, "tls-version");
    check_refused(stream_set(&s, PARAMS(NUMBER("use-bits", 1))), PROV_R_NOT_SUPPORTED, "use-bits");
    check_ok(stream_set(&s, PARAMS(NUMBER("tls-version", 0), NUMBER("use-bits", 0))));
    stream_check(&s);
    stream_free(&s);
    message_free(&m);
}

static void tls_version_and_use_bits_are_refused(void **state)
{
    for_each_algorithm(*state, is_plain_mode, refuse_legacy_parameters);
}

static void xts_in_both_conventions(void **state)
{
    algorithm a = algorithm_named(*state, "SM4-XTS");

    for (size_t len = 16; len <= 1100; len++) {
        if (!sweep_takes(len, 256))
            continue;

        message m = message_new(&a, len, 0);

        for (int ieee = 0; ieee <= 1; ieee++) {
            m.ieee = ieee;
            model_answer(&m);
            message_describe(&m, "length", len);
            check_whole(&m);
        }
        message_free(&m);
    }
}

static int set_xts_standard(const stream *s, char *name)
{
    return stream_set(s, PARAMS(OSSL_PARAM_utf8_string("xts_standard", name, strlen(name))));
}

static void xts_refusals(void **state)
{
    enum { MAX_LEN = 16 << 20 };
    algorithm a = algorithm_named(*state, "SM4-XTS");
    message m = message_new(&a, 40, 0);
    stream s = stream_new(&m);
    uint8_t *big = calloc(MAX_LEN + 1, 1);
    int written = 0;

    m.ieee = false;
    model_answer(&m);
    check_ok(stream_init(&s, m.key, NULL, NULL));
    check_refused(stream_feed(&s, 16), PROV_R_CIPHER_OPERATION_FAILED, "IV");
    check_ok(stream_start(&s));
    check_refused(stream_feed(&s, 15), PROV_R_CIPHER_OPERATION_FAILED, "15");
    check(all_bytes_are(m.out, m.len, UNWRITTEN));
    check_refused(EVP_CipherUpdate(s.cipher, big, &written, big, MAX_LEN + 1), PROV_R_XTS_DATA_UNIT_IS_TOO_LARGE,
                  "16777217");
    if (!sampling())
        check_ok(EVP_CipherUpdate(s.cipher, big, &written, big, MAX_LEN));
    check_refused(set_xts_standard(&s, "ISO"), PROV_R_FAILED_TO_SET_PARAMETER, "IEEE");
    check_ok(set_xts_standard(&s, "ieee") && set_xts_standard(&s, "gb"));
    stream_check(&s);
    free(big);
    stream_free(&s);
    message_free(&m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counter_carries_at_each_place_in_a_batch),
        cmocka_unit_test(padding_of_every_length),
        cmocka_unit_test(every_padding_byte_is_checked),
        cmocka_unit_test(a_partial_last_block_is_refused),
        cmocka_unit_test(iv_and_updated_iv),
        cmocka_unit_test(an_init_without_an_iv),
        cmocka_unit_test(a_missing_iv_is_zeros),
        cmocka_unit_test(evp_cipher_neither_pads_nor_holds_back),
        cmocka_unit_test(tls_version_and_use_bits_are_refused),
        cmocka_unit_test(xts_in_both_conventions),
        cmocka_unit_test(xts_refusals),
    };

    return run_on_every_backend(tests, GM_COUNT(tests));
}

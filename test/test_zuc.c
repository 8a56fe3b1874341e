/* The rules that every ZUC cipher and MAC follows: bit lengths, IVs and their fields, and when a message starts. */
#include <openssl/err.h>
#include <openssl/proverr.h>

#include "support/data.h"
#include "support/model.h"
#include "support/stream.h"
#include "support/walk.h"

static bool is_mac(const algorithm *a)
{
    return a->mac;
}

static bool has_tag_code(const algorithm *a)
{
    return a->zuc && a->tag_lens == LENS(4, 16);
}

static bool takes_25_byte_iv(const algorithm *a)
{
    return a->zuc && len_in(25, a->iv_lens);
}

static bool is_zuc_cipher(const algorithm *a)
{
    return a->zuc && a->cipher;
}

static int set_number(const stream *s, const char *name, uint64_t value)
{
    return stream_set(s, PARAMS(NUMBER(name, value)));
}

/* Data and final both fail, and write nothing. */
static void check_stopped(stream *s, int reason, const char *text)
{
    const message *m = s->message;

    s->nin = s->nout = 0;
    message_prepare(m);
    check_refused(stream_feed(s, m->len), reason, text);
    check_refused(stream_final(s), reason, text);
    check(all_bytes_are(m->out, m->len, UNWRITTEN) && all_bytes_are(m->tag_out, m->tag_len, UNWRITTEN));
}

static void check_needs_iv(stream *s)
{
    check_stopped(s, PROV_R_INVALID_IV_LENGTH, "IV");
}

static void sweep_bit_lengths(const algorithm *a)
{
    for (uint64_t nbits = 0; nbits <= 600; nbits++) {
        if (!sweep_takes(nbits, 256))
            continue;

        message m = message_new_bits(a, nbits, 600 - nbits);

        for (m.tag_len = 0; m.tag_len <= 16; m.tag_len++) {
            if (len_in(m.tag_len, a->tag_lens & (sampling() ? 0x10111 : ~0ULL))) {
                model_answer(&m);
                message_describe(&m, "bits", nbits);
                check_cut(&m, random_below(m.len + 1));
            }
        }
        message_free(&m);
    }
}

static void every_bit_length_to_600_with_every_tag_length(void **state)
{
    for_each_algorithm(*state, algorithm_is_zuc, sweep_bit_lengths);
}

static void set_each_bit(message *m, uint8_t *bytes, size_t from, size_t len)
{
    for (size_t bit = 8 * from; bit < 8 * len; bit++) {
        bool outside_field = bytes == m->iv && len == 25 && bit >= 8 * 17 && bit % 8 < 2;

        if (!outside_field && sweep_takes(bit, 1024)) {
            memset(bytes, 0, len);
            bytes[bit / 8] = (uint8_t)(0x80 >> bit % 8);
            model_answer(m);
            message_describe(m, bytes == m->iv ? "IV bit" : "key bit", bit);
            check_whole(m);
        }
    }
}

static void load_each_bit(const algorithm *a)
{
    message m = message_new(a, 16, 0);

    set_each_bit(&m, m.key, 0, a->key_len);
    for (m.iv_len = 0; m.iv_len <= 25; m.iv_len++)
        if (len_in(m.iv_len, a->iv_lens))
            set_each_bit(&m, m.iv, has_tag_code(a), m.iv_len);
    message_free(&m);
}

static void each_key_and_iv_bit_alone(void **state)
{
    for_each_algorithm(*state, algorithm_is_zuc, load_each_bit);
}

static void set_mac_parameters_in_any_order(const algorithm *a)
{
    for (size_t order = 0; order < 24; order++) {
        message m = message_new_bits(a, 203, 0);
        stream s = stream_new(&m);
        OSSL_PARAM *left = PARAMS(OCTETS("key", m.key, a->key_len), OCTETS("iv", m.iv, m.iv_len),
                                  NUMBER("size", m.tag_len), NUMBER("bits", 203));

        model_answer(&m);
        message_describe(&m, "order", order);
        for (size_t n = 4, rest = order; n > 0; rest /= n--) {
            check_ok(stream_set(&s, PARAMS(left[rest % n])));
            left[rest % n] = left[n - 1];
        }
        check_ok(stream_init(&s, NULL, NULL, NULL));
        check(EVP_MAC_CTX_get_mac_size(s.mac) == m.tag_len);
        stream_check(&s);
        stream_free(&s);
        message_free(&m);
    }
}

static void mac_parameters_in_any_order(void **state)
{
    for_each_algorithm(*state, is_mac, set_mac_parameters_in_any_order);
}

static void set_lengths_after_init(const algorithm *a)
{
    message m = message_new_bits(a, 203, 11);
    stream s = stream_new(&m);

    message_new_iv(&m, a->mac ? 16 : (size_t)EVP_CIPHER_get_iv_length(a->cipher));
    model_answer(&m);
    check_ok(stream_init(&s, m.key, m.iv, NULL) && stream_feed(&s, 0) && stream_configure(&s) && stream_feed_aad(&s));
    stream_check(&s);
    stream_free(&s);
    message_free(&m);
}

static void the_generator_waits_for_the_first_data(void **state)
{
    for_each_algorithm(*state, algorithm_is_zuc, set_lengths_after_init);
}

static void try_mac_sizes(const algorithm *a)
{
    message m = answered_message(a, 20, 0);
    stream s = stream_new(&m);
    size_t written = 0;

    check(EVP_MAC_CTX_get_mac_size(s.mac) == (a->key_len == 16 ? 4 : 16));
    for (size_t size = 0; size <= 70; size++) {
        describe_case("%s, size %zu", a->name, size);
        if (len_in(size, a->tag_lens))
            check_ok(set_number(&s, "size", size));
        else
            check_refused(set_number(&s, "size", size), PROV_R_INVALID_TAG_LENGTH, a->name);
    }
    check_ok(stream_start(&s));
    check(!EVP_MAC_final(s.mac, m.tag_out, &written, m.tag_len - 1));
    ERR_clear_error(); /* the host refuses this one */
    check(all_bytes_are(m.tag_out, m.tag_len, UNWRITTEN));
    stream_check(&s);
    stream_free(&s);
    message_free(&m);
}

static void mac_sizes(void **state)
{
    for_each_algorithm(*state, is_mac, try_mac_sizes);
}

static void spend_ivs(const algorithm *a)
{
    message m = answered_message(a, 20, 0);
    stream s = stream_new(&m);

    check_ok(stream_configure(&s) && stream_init(&s, m.key, NULL, NULL));
    check_needs_iv(&s);

    /* An empty update spends nothing, and the same IV may be given again. */
    check_ok(stream_init(&s, NULL, m.iv, NULL) && stream_feed(&s, 0) && stream_init(&s, NULL, NULL, NULL));
    stream_check(&s);
    check_needs_iv(&s);
    check_ok(stream_init(&s, NULL, NULL, NULL));
    check_needs_iv(&s);

    for (int with_key = 0; with_key <= 1; with_key++) {
        check_ok(stream_init(&s, NULL, m.iv, NULL) && stream_feed(&s, 1));
        check_ok(stream_init(&s, with_key ? m.key : NULL, NULL, NULL));
        check_needs_iv(&s);
    }
    check_ok(stream_init(&s, NULL, m.iv, NULL) && stream_final(&s));
    check_needs_iv(&s);
    check_ok(stream_init(&s, NULL, m.iv, NULL));
    stream_check(&s);
    stream_free(&s);
    message_free(&m);
}

static void each_message_needs_an_iv(void **state)
{
    for_each_algorithm(*state, algorithm_is_zuc, spend_ivs);
}

static void check_whole_bytes_follow(stream *s, const message *bytes)
{
    s->message = bytes;
    check_ok(stream_init(s, NULL, bytes->iv, NULL) && stream_feed_aad(s));
    stream_check(s);
}

static void count_bits(const algorithm *a)
{
    message m = message_new_bits(a, 75, 13), bytes = message_new(a, 30, 5);
    stream s = stream_new(&m);

    memcpy(bytes.key, m.key, a->key_len);
    bytes.tag_len = m.tag_len;
    message_new_iv(&bytes, m.iv_len);
    model_answer(&m);
    model_answer(&bytes);

    /* They survive inits, and final clears them. */
    check_ok(stream_configure(&s) && stream_init(&s, m.key, NULL, NULL) && stream_init(&s, NULL, NULL, NULL));
    check_ok(stream_init(&s, NULL, m.iv, NULL) && stream_feed_aad(&s));
    stream_check(&s);
    check_whole_bytes_follow(&s, &bytes);

    /* So does an init after data. */
    s.message = &m;
    check_ok(stream_start(&s) && stream_feed(&s, 1));
    check_whole_bytes_follow(&s, &bytes);

    /* Too many bytes fail that update, and too few fail final. */
    check_ok(stream_start(&s));
    check_ok(stream_init(&s, NULL, bytes.iv, NULL) && set_number(&s, "bits", 75) && stream_feed(&s, 4));
    check_refused(stream_feed(&s, 7), PROV_R_INVALID_INPUT_LENGTH, "too many");
    check(all_bytes_are(bytes.out + 4, bytes.len - 4, UNWRITTEN));
    s.message = &m;
    check_ok(stream_start(&s) && stream_feed(&s, m.len - 1));
    check_refused(stream_final(&s), PROV_R_INVALID_INPUT_LENGTH, "too few");
    check(all_bytes_are(m.tag_out, m.tag_len, UNWRITTEN));

    /* The count is not cut to 32 bits, and its bytes do not overflow. */
    for (int i = 0; i < 2; i++) {
        check_ok(stream_init(&s, NULL, m.iv, NULL) && set_number(&s, "bits", i ? UINT64_MAX : (1ULL << 35) + 80));
        check_ok(stream_feed(&s, m.len));
        check_refused(stream_final(&s), PROV_R_INVALID_INPUT_LENGTH, "too few");
    }

    check_ok(stream_start(&s) && stream_feed(&s, 1));
    check_refused(set_number(&s, "bits", 75), PROV_R_INVALID_STATE, "bits");
    if (a->aead)
        check_refused(set_number(&s, "aad-bits", 13), PROV_R_INVALID_STATE, "aad-bits");
    if (a->mac)
        check_refused(set_number(&s, "size", m.tag_len), PROV_R_INVALID_STATE, "size");
    stream_check(&s);
    stream_free(&s);
    message_free(&m);
    message_free(&bytes);
}

static void bits_belong_to_one_message(void **state)
{
    for_each_algorithm(*state, algorithm_is_zuc, count_bits);
}

static void aad_bits_are_counted(void **state)
{
    algorithm a = algorithm_named(*state, "256-NCA6");
    message m = message_new(&a, 10, 3);
    stream s = stream_new(&m);

    check_ok(stream_configure(&s) && stream_init(&s, m.key, m.iv, PARAMS(NUMBER("aad-bits", 16))));
    check_refused(stream_feed_aad(&s), PROV_R_INVALID_INPUT_LENGTH, "too many bytes for 16 bits");
    for (size_t len = 0; len <= m.len; len += m.len) {
        check_ok(stream_init(&s, NULL, m.iv, PARAMS(NUMBER("aad-bits", 25))) && stream_feed_aad(&s));
        check_refused(stream_feed(&s, len) && stream_final(&s), PROV_R_INVALID_INPUT_LENGTH,
                      "too few bytes for 25 bits");
        check(all_bytes_are(m.out, m.len, UNWRITTEN));
    }
    stream_free(&s);
    message_free(&m);
}

/* Makes the message's IV the one that these fields give, and its answer to match. */
static void use_fields(message *m, uint32_t count, unsigned bearer, unsigned direction, const uint8_t extra[6])
{
    memset(m->iv, 0, 16);
    if (m->algorithm->key_len == 16) {
        m->iv_len = 5;
        gm_store_be32(m->iv, count);
        m->iv[4] = (uint8_t)(bearer << 3 | direction << 2);
    } else {
        m->iv_len = 16;
        m->iv[1] = (uint8_t)(bearer << 1 | direction);
        memcpy(m->iv + 2, extra, 6);
        gm_store_be32(m->iv + 8, count);
    }
    model_answer(m);
}

/* As a parameter alone, with no init. */
static void check_count_starts_message(stream *s, uint32_t count)
{
    s->nin = s->nout = 0;
    message_prepare(s->message);
    check_ok(set_number(s, "count", count));
    stream_check(s);
}

static void keep_fields(const algorithm *a)
{
    static const uint8_t NONE[6], EXTRA[6] = {1, 2, 3, 4, 5, 6}, OTHER[6] = {0xf9, 0xfa, 0xfb, 0xfc, 0xfd, 0xfe};
    message m = message_new(a, 20, 0);
    stream s = stream_new(&m);

    use_fields(&m, 0xfffffffe, 0, 0, NONE);
    check_ok(stream_configure(&s) && stream_init(&s, m.key, NULL, NULL));
    check_count_starts_message(&s, 0xfffffffe);

    check_ok(set_number(&s, "bearer", 31) && set_number(&s, "direction", 1));
    if (a->key_len == 32)
        check_ok(stream_set(&s, PARAMS(OCTETS("extra-iv", EXTRA, 6))));
    check_needs_iv(&s);
    for (uint32_t count = 0; count < 2; count++) {
        use_fields(&m, count, 31, 1, EXTRA);
        check_count_starts_message(&s, count);
    }

    /* In mid-message too. */
    check_ok(stream_init(&s, NULL, NULL, PARAMS(NUMBER("count", 77))) && stream_feed(&s, 3));
    check_count_starts_message(&s, 1);

    /* A field may follow count, until the first data. */
    use_fields(&m, 9, 4, 1, EXTRA);
    check_ok(stream_init(&s, NULL, NULL, PARAMS(NUMBER("count", 9))) && set_number(&s, "bearer", 4));
    stream_check(&s);

    /* An IV sets the fields. */
    use_fields(&m, 5, 18, 0, OTHER);
    check_ok(stream_init(&s, NULL, m.iv, NULL));
    stream_check(&s);
    use_fields(&m, 6, 18, 0, OTHER);
    check_count_starts_message(&s, 6);
    stream_free(&s);
    message_free(&m);
}

static void count_starts_a_message_and_the_other_fields_persist(void **state)
{
    for_each_algorithm(*state, algorithm_is_3gpp, keep_fields);
}

static void refuse_fields(const algorithm *a)
{
    static const struct {
        const char *name;
        uint64_t too_large;
    } FIELDS[] = {{"count", 1ULL << 32}, {"bearer", 32}, {"bearer", 256}, {"direction", 2}, {"direction", 1ULL << 32}};
    message m = answered_message(a, 20, 0);
    stream s = stream_new(&m);
    bool has_fields = algorithm_is_3gpp(a), has_extra = has_fields && a->key_len == 32;

    for (size_t i = 0; i < GM_COUNT(FIELDS); i++) {
        const char *name = FIELDS[i].name;

        if (has_fields) {
            check_refused(set_number(&s, name, FIELDS[i].too_large), PROV_R_FAILED_TO_GET_PARAMETER, name);
            check_refused(stream_set(&s, PARAMS(OSSL_PARAM_int(name, &(int){-1}))), PROV_R_FAILED_TO_GET_PARAMETER,
                          name);
            check_refused(stream_set(&s, PARAMS(OCTETS(name, m.iv, 4))), PROV_R_FAILED_TO_GET_PARAMETER, name);
        } else {
            check_refused(set_number(&s, name, 0), PROV_R_NOT_SUPPORTED, name);
        }
    }
    for (size_t len = 5; len <= 7; len++)
        if (len != 6 || !has_extra)
            check_refused(stream_set(&s, PARAMS(OCTETS("extra-iv", m.iv, len))),
                          has_extra ? PROV_R_INVALID_IV_LENGTH : PROV_R_NOT_SUPPORTED, "extra-iv");
    if (!a->aead)
        check_refused(set_number(&s, "aad-bits", 8), PROV_R_NOT_SUPPORTED, "aad-bits");
    if (has_fields) {
        check_ok(stream_configure(&s));
        check_refused(stream_init(&s, m.key, m.iv, PARAMS(NUMBER("count", 1))), PROV_R_INVALID_DATA, "count");
    }
    check_ok(stream_start(&s));
    stream_check(&s);
    stream_free(&s);
    message_free(&m);
}

static void bad_fields_are_refused(void **state)
{
    for_each_algorithm(*state, algorithm_is_zuc, refuse_fields);
}

static void refuse_wide_fields(const algorithm *a)
{
    message m = message_new(a, 20, 0);
    stream s = stream_new(&m);

    message_new_iv(&m, 25);
    model_answer(&m);
    for (size_t i = 0; i < 16; i++) {
        m.iv[17 + i / 2] ^= 64 << i % 2;
        check_refused(stream_start(&s), PROV_R_INVALID_DATA, "64");
        check(!stream_feed(&s, m.len));
        ERR_clear_error();
        m.iv[17 + i / 2] ^= 64 << i % 2;
        check_ok(stream_start(&s));
        stream_check(&s);
    }
    stream_free(&s);
    message_free(&m);
}

static void a_25_byte_iv_ends_in_six_bit_values(void **state)
{
    for_each_algorithm(*state, takes_25_byte_iv, refuse_wide_fields);
}

static void try_tag_codes(const algorithm *a)
{
    message m = answered_message(a, 20, 0);
    stream s = stream_new(&m);

    for (size_t code = 0; code < 256; code++) {
        m.iv[0] = (uint8_t)code;
        message_describe(&m, "first IV byte", code);
        check_ok(stream_start(&s));
        if (code == 0 || code == (m.tag_len << 3 | (a->aead ? 4 : 0)))
            stream_check(&s);
        else
            check_stopped(&s, PROV_R_INVALID_DATA, "tag");
    }
    stream_free(&s);
    message_free(&m);
}

static void the_first_iv_byte_is_zero_or_the_tag_code(void **state)
{
    for_each_algorithm(*state, has_tag_code, try_tag_codes);
}

static void read_ivs(const algorithm *a)
{
    for (int i = 0; i < 8; i++) {
        message m = message_new(a, 100, 0);
        stream s = stream_new(&m);

        check_ok(stream_start(&s) && stream_feed(&s, 70));
        check_octets(&s, "iv", m.iv, m.iv_len);
        check_octets(&s, "updated-iv", m.iv, m.iv_len);
        stream_free(&s);
        message_free(&m);
    }
}

static void the_iv_reads_back_as_supplied(void **state)
{
    for_each_algorithm(*state, is_zuc_cipher, read_ivs);
}

/* Whatever can be read in mid-message is the same under two keys. */
static void compare_readable(const algorithm *a)
{
    const OSSL_PARAM *listed = a->mac ? EVP_MAC_gettable_ctx_params(a->mac) : EVP_CIPHER_gettable_ctx_params(a->cipher);
    message m = message_new(a, 100, 0);
    stream streams[2];

    check(listed && listed->key);
    for (size_t i = 0; i < 2; i++) {
        random_bytes(m.key, a->key_len);
        streams[i] = stream_new(&m);
        check_ok(stream_start(&streams[i]) && stream_feed(&streams[i], 70));
    }
    for (bool last = false; !last; listed++) {
        uint64_t values[2][16] = {0};
        OSSL_PARAM asked = listed->key ? *listed : (OSSL_PARAM)OCTETS("key", NULL, 0);

        last = !listed->key;
        describe_case("%s, %s", a->name, asked.key);
        asked.data_size = asked.data_type == OSSL_PARAM_OCTET_STRING ? sizeof values[0] : sizeof values[0][0];
        for (size_t i = 0; i < 2; i++) {
            asked.data = values[i];
            if (!stream_get(&streams[i], PARAMS(asked)))
                ERR_clear_error();
        }
        check_bytes(values[0], values[1], sizeof values[0]);
    }
    stream_free(&streams[0]);
    stream_free(&streams[1]);
    message_free(&m);
}

static void no_secret_reads_back(void **state)
{
    for_each_algorithm(*state, algorithm_is_zuc, compare_readable);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_bit_length_to_600_with_every_tag_length),
        cmocka_unit_test(each_key_and_iv_bit_alone),
        cmocka_unit_test(mac_parameters_in_any_order),
        cmocka_unit_test(the_generator_waits_for_the_first_data),
        cmocka_unit_test(mac_sizes),
        cmocka_unit_test(each_message_needs_an_iv),
        cmocka_unit_test(bits_belong_to_one_message),
        cmocka_unit_test(aad_bits_are_counted),
        cmocka_unit_test(count_starts_a_message_and_the_other_fields_persist),
        cmocka_unit_test(bad_fields_are_refused),
        cmocka_unit_test(a_25_byte_iv_ends_in_six_bit_values),
        cmocka_unit_test(the_first_iv_byte_is_zero_or_the_tag_code),
        cmocka_unit_test(the_iv_reads_back_as_supplied),
        cmocka_unit_test(no_secret_reads_back),
    };

    return run_on_every_backend(tests, GM_COUNT(tests));
}

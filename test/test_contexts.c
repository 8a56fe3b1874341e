/* What a context keeps and forgets, for every algorithm: copies, re-inits, and the calls of `openssl speed`. */
#include "support/data.h"
#include "support/model.h"
#include "support/stream.h"
#include "support/walk.h"

/* Long enough for uBlock's kernels to slice their round keys, which a copy must carry and a new key must discard. */
static size_t long_len(const algorithm *a)
{
    return sampling() && !strstr(a->name, "uBlock-128-128") ? 256 : 8192 + 64;
}

static void copy_at(const message *m, size_t cut)
{
    stream original = stream_new(m);

    message_describe(m, m->decrypt ? "decrypting, copied at" : "copied at", cut);
    check_ok(stream_start(&original));
    if (!m->algorithm->one_update)
        check_ok(stream_feed(&original, cut));

    stream first = stream_copy(&original), second = stream_copy(&original);

    stream_check(&original);
    stream_free(&original);
    memset(m->out + first.nout, UNWRITTEN, m->len - first.nout);
    stream_check(&first);
    stream_free(&first);
    check_ok(stream_start(&second));
    stream_check(&second);
    stream_free(&second);
}

static void copy_in_mid_message(const algorithm *a)
{
    message m = answered_message(a, 96, 21), long_one = answered_message(a, 2 * long_len(a), 0);

    for (int decrypt = 0; decrypt <= (a->cipher != NULL); decrypt++) {
        m.decrypt = long_one.decrypt = decrypt;
        for (size_t cut = 0; cut <= m.len; cut++)
            if (sweep_takes(cut, 48))
                copy_at(&m, cut);
        copy_at(&long_one, long_len(a) + 5);
    }
    message_free(&m);
    message_free(&long_one);
}

static void copies_outlive_the_original(void **state)
{
    for_each_algorithm(*state, NULL, copy_in_mid_message);
}

/* Each letter is one init: with the Key, the Iv, Both or Nothing. */
static const char *const ORDERS[] = {"B", "KI", "IK", "NB", "BN", "KNI", "INK", "BK", "BI", "BB", "I", "NI"};

static void init_in_order(stream *s, const char *order)
{
    const message *m = s->message;

    for (; *order; order++)
        check_ok(stream_init(s, strchr("KB", *order) ? m->key : NULL, strchr("IB", *order) ? m->iv : NULL, NULL));
    check_ok(stream_feed_aad(s));
}

typedef enum { NO_DATA, SOME_DATA, WHOLE_MESSAGE, NHISTORIES } history;

static void reinit_after(const algorithm *a, history past, const char *order, bool decrypt)
{
    message old = answered_message(a, 96, 7), m = message_new(a, 64, 19);

    old.decrypt = m.decrypt = decrypt;
    m.ieee = old.ieee;
    m.tag_len = old.tag_len;
    message_new_iv(&m, old.iv_len);
    if (!strpbrk(order, "KB"))
        memcpy(m.key, old.key, a->key_len);
    model_answer(&m);
    describe_case("%s, %s, inits %s after history %d", a->name, decrypt ? "decrypting" : "encrypting", order, past);

    stream s = stream_new(&old);

    check_ok(stream_start(&s));
    if (past == SOME_DATA)
        check_ok(stream_feed(&s, a->one_update ? old.len : 37));
    if (past == WHOLE_MESSAGE)
        stream_check(&s);
    s.message = &m;
    init_in_order(&s, order);
    stream_check(&s);
    stream_free(&s);
    message_free(&old);
    message_free(&m);
}

static void reinit_every_way(const algorithm *a)
{
    /* CCM and NCA6 take the tag to check before the data, which test_aead covers. */
    bool decrypts = a->cipher && (!a->aead || a->mode == EVP_CIPH_GCM_MODE);

    for (size_t i = 0; i < GM_COUNT(ORDERS); i++)
        for (history past = 0; past < NHISTORIES; past++)
            for (int decrypt = 0; decrypt <= decrypts; decrypt++)
                if (!sampling() || random_below(10) == 0)
                    reinit_after(a, past, ORDERS[i], decrypt);
}

static void key_and_iv_in_any_order_after_any_history(void **state)
{
    for_each_algorithm(*state, NULL, reinit_every_way);
}

static void change_keys_and_directions(const algorithm *a)
{
    message first = answered_message(a, long_len(a), 0), second = message_new(a, long_len(a), 0);
    stream s = stream_new(&first);

    second.ieee = first.ieee;
    model_answer(&second);
    for (int round = 0; round < 4; round++) {
        message *m = round % 2 ? &second : &first;

        s.message = m;
        message_describe(m, "round", (size_t)round);
        check_ok(stream_start(&s));
        stream_check(&s);
        if (a->cipher && round > 0) {
            m->decrypt = !m->decrypt;
            check_ok(stream_init(&s, NULL, NULL, NULL) && stream_configure(&s));
            init_in_order(&s, "I");
            stream_check(&s);
        }
    }
    stream_free(&s);
    message_free(&first);
    message_free(&second);
}

static void new_key_or_direction_after_a_long_message(void **state)
{
    for_each_algorithm(*state, NULL, change_keys_and_directions);
}

/* `openssl speed -evp` counts a failed call as work, so its figures mean something only if these calls succeed. */
static void replay_speed(const algorithm *a, size_t len, bool decrypt)
{
    enum { NUPDATES = 3 };
    message m = message_new(a, a->one_update ? len : NUPDATES * len, 0);
    EVP_CIPHER_CTX *ctx = EVP_CIPHER_CTX_new();
    int written = 0;

    m.decrypt = decrypt;
    m.ieee = false;
    m.tag_len = a->aead ? 16 : 0;
    m.iv_len = (size_t)EVP_CIPHER_get_iv_length(a->cipher);
    memset(m.iv, 0, m.iv_len);
    model_answer(&m);
    message_describe(&m, decrypt ? "speed -decrypt -bytes" : "speed -bytes", len);

    check_ok(EVP_CipherInit_ex(ctx, a->cipher, NULL, NULL, NULL, !decrypt));
    check_ok(EVP_CIPHER_CTX_set_padding(ctx, 0));
    check(EVP_CIPHER_CTX_get_key_length(ctx) == (int)a->key_len);
    check_ok(EVP_CipherInit_ex(ctx, NULL, NULL, m.key, m.iv, -1));
    for (size_t i = 0; i < NUPDATES; i++) {
        size_t at = i * len % m.len;

        memcpy(m.out, (decrypt ? m.ciphertext : m.plaintext) + at, len);
        check_ok(EVP_CipherUpdate(ctx, m.out, &written, m.out, (int)len));
        check(written == (int)len);
        check_bytes(m.out, (decrypt ? m.plaintext : m.ciphertext) + at, len);
    }
    if (!(a->aead && decrypt))
        check_ok(EVP_CipherFinal_ex(ctx, m.out, &written));
    EVP_CIPHER_CTX_free(ctx);
    message_free(&m);
}

static void replay_speed_sizes(const algorithm *a)
{
    static const size_t SIZES[] = {16, 64, 256, 1024, 8192, 16384};

    for (size_t i = 0; i < (sampling() ? 3 : GM_COUNT(SIZES)); i++)
        for (int decrypt = 0; decrypt <= 1 && SIZES[i] % a->unit_len == 0; decrypt++)
            replay_speed(a, SIZES[i], decrypt);
}

/* CCM has a loop of its own in `speed`, a packet at a time. */
static bool in_speeds_plain_loop(const algorithm *a)
{
    return a->cipher && a->mode != EVP_CIPH_CCM_MODE;
}

static void the_calls_of_openssl_speed(void **state)
{
    for_each_algorithm(*state, in_speeds_plain_loop, replay_speed_sizes);
}

/* The loop of `speed -aead`, and of `speed` on CCM: the key once, and then for each packet an IV, AAD and data. */
static void replay_speed_packets(const algorithm *a)
{
    message m = message_new(a, 1024, 13);
    stream s = stream_new(&m);

    m.tag_len = a->mode == EVP_CIPH_CCM_MODE ? 12 : 16;
    message_new_iv(&m, 12);
    model_answer(&m);
    check_ok(EVP_CIPHER_CTX_ctrl(s.cipher, EVP_CTRL_AEAD_SET_IVLEN, 12, NULL));
    check_ok(stream_init(&s, m.key, NULL, NULL));
    for (int packet = 0; packet < 3; packet++) {
        init_in_order(&s, "I");
        stream_check(&s);
    }
    stream_free(&s);
    message_free(&m);
}

static void the_calls_of_openssl_speed_aead(void **state)
{
    for_each_algorithm(*state, algorithm_is_aead, replay_speed_packets);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_outlive_the_original),
        cmocka_unit_test(key_and_iv_in_any_order_after_any_history),
        cmocka_unit_test(new_key_or_direction_after_a_long_message),
        cmocka_unit_test(the_calls_of_openssl_speed),
        cmocka_unit_test(the_calls_of_openssl_speed_aead),
    };

    return run_on_every_backend(tests, GM_COUNT(tests));
}

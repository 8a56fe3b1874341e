/* Lengths that enter a tag or a count of bits, past 4 GiB, where 32 bits would wrap. The streams are all zeros, which
 * gives each an answer that is cheap to find another way. */
#include "support/data.h"
#include "support/model.h"
#include "support/stream.h"
#include "support/walk.h"

enum { PIECE_LEN = 1 << 20, TAIL_LEN = 64 };

static size_t npieces(void)
{
    return sampling() ? 2 : 4097;
}

static message zeros(const algorithm *a)
{
    message m = message_new(a, PIECE_LEN, 0);

    memset(m.plaintext, 0, m.len);
    return m;
}

/* Leaves the stream at the start of its buffers. */
static void feed_pieces(stream *s)
{
    for (size_t i = 0; i < npieces(); i++) {
        check_ok(stream_feed(s, PIECE_LEN));
        s->nin = s->nout = 0;
    }
}

static void answer_for_whole_stream(const message *m)
{
    message whole = *m;

    whole.plaintext = whole.ciphertext = NULL;
    whole.len = npieces() * PIECE_LEN;
    model_answer(&whole);
}

static void gcm_and_nia6_hash_the_whole_length(void **state)
{
    static const char *const NAMES[] = {"SM4-GCM", "256-NIA6"};

    for (size_t i = 0; i < GM_COUNT(NAMES); i++) {
        algorithm a = algorithm_named(*state, NAMES[i]);
        message m = zeros(&a);

        m.decrypt = a.aead;
        answer_for_whole_stream(&m);

        stream s = stream_new(&m);

        check_ok(stream_start(&s));
        feed_pieces(&s);
        check_ok(stream_final(&s));
        check_bytes(m.tag_out, m.tag, m.tag_len);
        stream_free(&s);
        message_free(&m);
    }
}

/* EIA3 of n zero words is the sum of keystream words n and n + 1. The cipher also counts its bits to the very end. */
static void eia3_and_the_cipher_stay_in_step(void **state)
{
    algorithm cipher = algorithm_named(*state, "ZUC-128"), mac = algorithm_named(*state, "128-EIA3");
    message m = zeros(&cipher), authenticated = m;
    uint64_t nbits = 8 * (uint64_t)npieces() * PIECE_LEN;

    authenticated.algorithm = &mac;
    authenticated.tag_len = 4;

    stream keystream = stream_new(&m), tag = stream_new(&authenticated);

    check_ok(stream_init(&keystream, m.key, m.iv, PARAMS(NUMBER("bits", nbits + 8 * TAIL_LEN - 7))));
    check_ok(stream_init(&tag, m.key, m.iv, PARAMS(NUMBER("bits", nbits))));
    feed_pieces(&keystream);
    feed_pieces(&tag);
    check_ok(stream_feed(&keystream, TAIL_LEN) && stream_final(&keystream) && stream_final(&tag));
    check((m.out[TAIL_LEN - 1] & 0x7f) == 0);
    check(gm_load_be32(m.tag_out) == (gm_load_be32(m.out) ^ gm_load_be32(m.out + 4)));
    stream_free(&keystream);
    stream_free(&tag);
    message_free(&m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gcm_and_nia6_hash_the_whole_length),
        cmocka_unit_test(eia3_and_the_cipher_stay_in_step),
    };

    return run_on_backend(best_backend(), tests, GM_COUNT(tests));
}

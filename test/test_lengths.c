/* Every algorithm at every length, cut, alignment and page boundary: the vector back ends against the portable one,
 * and that against the models. Keys, and the lengths of IVs and tags, change with each message. */
#include "modes/modes.h"
#include "support/data.h"
#include "support/guard.h"
#include "support/model.h"
#include "support/stream.h"
#include "support/walk.h"

static const test_host *portable; /* NULL while the portable back end is the one under test */

static message reference_message(const algorithm *a, size_t len)
{
    message m = message_new(a, len, random_below(random_below(8) ? 40 : 600));

    message_describe(&m, "the reference for length", len);
    if (portable) {
        algorithm reference = algorithm_named(portable, a->name);
        message run = m;

        run.algorithm = &reference;
        answer_by_evp(&run);
    } else {
        model_answer(&m);
    }
    return m;
}

static size_t past_two_batches(const algorithm *a)
{
    return 2 * a->batch_len + 3 * a->block_len;
}

/* Calls `test` on a message of each length that the algorithm takes. */
static void sweep(const algorithm *a, void (*test)(const message *))
{
    for (size_t len = a->min_len; len <= past_two_batches(a); len += a->unit_len) {
        if (sweep_takes(len / a->unit_len, a->batch_len / a->unit_len / 2)) {
            message m = reference_message(a, len);

            test(&m);
            message_free(&m);
        }
    }
}

static void whole(const message *m)
{
    message_describe(m, "whole, of length", m->len);
    check_whole(m);
}

static void in_place(const message *m)
{
    message run = *m;
    size_t cut = random_below(m->len + 1);

    run.out = run.in;
    message_describe(m, "in place, cut at", cut);
    check_whole(&run);
    check_cut(&run, cut);
}

static void beside_guard_pages(const message *m)
{
    enum { KEY, IV, AAD, IN, OUT, TAG, NREGIONS };
    static guarded regions[NREGIONS];

    for (size_t i = 0; i < NREGIONS; i++)
        if (!regions[i].start)
            regions[i] = guarded_new(1 << 16);
    for (guard_side side = 0; side < GUARD_NSIDES; side++) {
        message run = *m;

        run.key = guarded_place(regions[KEY], side, m->key, m->algorithm->key_len);
        run.iv = guarded_place(regions[IV], side, m->iv, m->iv_len);
        run.aad = guarded_place(regions[AAD], side, m->aad, m->aad_len);
        run.in = guarded_place(regions[IN], side, NULL, m->len);
        run.out = guarded_place(regions[OUT], side, NULL, m->len);
        run.tag_out = guarded_place(regions[TAG], side, NULL, m->tag_len);
        message_describe(m, "guard page on side", side);
        check_whole(&run);
    }
}

/* The bytes on both sides of the output must survive, which a guard page shows only at some alignments. */
static void misaligned(const message *m)
{
    enum { MARGIN = 64, ROOM = 1 << 16 };
    static _Alignas(MARGIN) uint8_t key[2 * MARGIN], iv[2 * MARGIN], in[ROOM], out[ROOM];
    size_t offset = 1 + random_below(MARGIN - 1);
    message run = *m;

    check(m->len + offset + MARGIN <= ROOM);
    run.key = memcpy(key + random_below(MARGIN), m->key, m->algorithm->key_len);
    run.iv = memcpy(iv + random_below(MARGIN), m->iv, m->iv_len);
    run.in = in + random_below(MARGIN);
    run.out = out + offset;
    memset(out, UNWRITTEN, offset + m->len + MARGIN);
    message_describe(m, "output at offset", offset);
    check_whole(&run);
    check(all_bytes_are(out, offset, UNWRITTEN) && all_bytes_are(run.out + m->len, MARGIN, UNWRITTEN));
}

static void in_every_place(const message *m)
{
    whole(m);
    in_place(m);
    misaligned(m);
    beside_guard_pages(m);
}

static void sweep_lengths(const algorithm *a)
{
    sweep(a, in_every_place);
}

static void sweep_cuts(const algorithm *a)
{
    message m = reference_message(a, past_two_batches(a));

    for (size_t cut = 0; cut <= m.len; cut++) {
        if (sweep_takes(cut, a->batch_len)) {
            message_describe(&m, "cut at", cut);
            check_cut(&m, cut);
        }
    }
    message_free(&m);
}

static void then_two_blocks(const algorithm *a)
{
    for (size_t cut = 0; cut <= past_two_batches(a); cut += a->block_len) {
        if (sweep_takes(cut / a->block_len, a->batch_len / a->block_len)) {
            message m = reference_message(a, cut + 2 * a->block_len);

            message_describe(&m, "cut at", cut);
            check_cut(&m, cut);
            message_free(&m);
        }
    }
}

static void feed_in_pieces(const algorithm *a)
{
    message m = reference_message(a, 2 * past_two_batches(a));

    for (size_t limit = 2; limit < 2 * m.len; limit *= sampling() ? 16 : 2) {
        for (int decrypt = 0; decrypt <= (a->cipher != NULL); decrypt++) {
            m.decrypt = decrypt;
            stream s = stream_new(&m);

            message_describe(&m, "pieces shorter than", limit);
            check_ok(stream_start(&s));
            while (s.nin < m.len)
                check_ok(stream_feed(&s, gm_min(random_below(limit), m.len - s.nin)));
            stream_check(&s);
            stream_free(&s);
        }
    }
    message_free(&m);
}

/* Against the model: the code that these lengths try is shared by the back ends. */
static void around(const algorithm *a, size_t edge, size_t distance, void (*test)(const message *))
{
    for (size_t len = edge - distance; len <= edge + distance; len += distance ? 2 * distance : 1) {
        if (len % a->unit_len == 0 && (!sampling() || random_below(20) == 0)) {
            message m = message_new(a, len, len);

            if (a->mode == EVP_CIPH_CCM_MODE)
                message_new_iv(&m, 12);
            model_answer(&m);
            test(&m);
            message_free(&m);
        }
    }
}

static void around_integer_limits(const algorithm *a)
{
    static const size_t EDGES[] = {256, 4096, 8188, 8192, 65536};

    for (size_t i = 0; i < GM_COUNT(EDGES); i++) {
        around(a, EDGES[i], 0, whole);
        around(a, EDGES[i], a->unit_len, whole);
    }
}

static void around_chunks(const algorithm *a)
{
    static const size_t DISTANCES[] = {0, 1, 15, 16, 17, 32, 33};

    for (size_t edge = GM_CHUNK_LEN; edge <= (sampling() ? 1 : 2) * GM_CHUNK_LEN; edge += GM_CHUNK_LEN)
        for (size_t i = 0; i < GM_COUNT(DISTANCES); i++)
            around(a, edge, DISTANCES[i], in_every_place);
}

static void against_portable(const test_host *host, bool (*wanted)(const algorithm *), void (*test)(const algorithm *))
{
    test_host *reference = host->backend == portable_backend() ? NULL : host_open(portable_backend());

    portable = reference;
    for_each_algorithm(host, wanted, test);
    portable = NULL;
    if (reference)
        host_close(reference);
}

static void every_length_in_place_misaligned_and_guarded(void **state)
{
    against_portable(*state, NULL, sweep_lengths);
}

static void cut_anywhere(void **state)
{
    against_portable(*state, algorithm_streams, sweep_cuts);
}

static void n_blocks_and_then_two(void **state)
{
    against_portable(*state, algorithm_streams, then_two_blocks);
}

static void many_pieces(void **state)
{
    against_portable(*state, algorithm_streams, feed_in_pieces);
}

static void lengths_that_overflow_small_integers(void **state)
{
    for_each_algorithm(*state, NULL, around_integer_limits);
}

static void lengths_around_the_modes_chunks(void **state)
{
    for_each_algorithm(*state, NULL, around_chunks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_length_in_place_misaligned_and_guarded),
        cmocka_unit_test(cut_anywhere),
        cmocka_unit_test(n_blocks_and_then_two),
        cmocka_unit_test(many_pieces),
        cmocka_unit_test(lengths_around_the_modes_chunks),
        cmocka_unit_test(lengths_that_overflow_small_integers),
    };

    return run_on_every_backend(tests, GM_COUNT(tests));
}

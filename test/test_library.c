/* libgmaccel against single streams through EVP. It picks its back end once, so each back end gets a process. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gmaccel.h"
#include "support/data.h"
#include "support/guard.h"
#include "support/kat.h"
#include "support/stream.h"
#include "support/walk.h"
#include "zuc/zuc.h"

enum { MAX_PACKETS = 100, MAX_PACKET_LEN = 1 << 17, NO_INDEX = 12345 };

static const char *const NAMES[] = {
    [GMACCEL_ZUC_128] = "ZUC-128",   [GMACCEL_128_EEA3] = "128-EEA3",       [GMACCEL_128_EIA3] = "128-EIA3",
    [GMACCEL_ZUC_256] = "ZUC-256",   [GMACCEL_ZUC_256_MAC] = "ZUC-256-MAC", [GMACCEL_256_NEA6] = "256-NEA6",
    [GMACCEL_256_NIA6] = "256-NIA6", [GMACCEL_256_NCA6] = "256-NCA6",
};

/* Zero for an algorithm that the library lacks. */
static gmaccel_algorithm id_of(const algorithm *a)
{
    for (size_t id = 1; id < GM_COUNT(NAMES); id++)
        if (algorithm_is(a, NAMES[id]))
            return (gmaccel_algorithm)id;
    return 0;
}

static bool in_library(const algorithm *a)
{
    return id_of(a) != 0;
}

typedef struct batch {
    const algorithm *algorithm;
    size_t count, tag_len, bad_index;
    gmaccel_aead_operation operation;
    message messages[MAX_PACKETS];
    message runs[MAX_PACKETS]; /* the same, in the buffers of this call */
    gmaccel_aead_packet packets[MAX_PACKETS];
} batch;

static batch *batch_new(const algorithm *a)
{
    batch *b = calloc(1, sizeof *b);

    check(b);
    b->algorithm = a;
    b->tag_len = random_len_in(a->tag_lens);
    return b;
}

static void batch_add(batch *b, uint64_t nbits)
{
    message *m = &b->messages[b->count++];

    *m = message_new_bits(b->algorithm, nbits, random_below(4) ? random_below(300) : 0);
    m->tag_len = b->tag_len;
    answer_by_evp(m);
}

static void batch_free(batch *b)
{
    for (size_t i = 0; i < b->count; i++)
        message_free(&b->messages[i]);
    free(b);
}

typedef enum { APART, IN_PLACE, AT_PAGE_STARTS, AT_PAGE_ENDS, NLAYOUTS } layout;

static uint8_t *beside_guard(size_t packet, size_t buffer, layout where, const uint8_t *bytes, size_t len)
{
    static guarded regions[MAX_PACKETS][6];
    guarded *region = &regions[packet][buffer];

    if (!region->start)
        *region = guarded_new(MAX_PACKET_LEN);
    return guarded_place(*region, where == AT_PAGE_STARTS ? GUARD_BEFORE : GUARD_AFTER, bytes, len);
}

static void batch_prepare(batch *b, layout where, bool decrypt)
{
    b->operation = decrypt ? GMACCEL_OPEN : GMACCEL_SEAL;
    b->bad_index = NO_INDEX;
    for (size_t i = 0; i < b->count; i++) {
        message *m = &b->runs[i];
        size_t key_len = b->algorithm->key_len;

        *m = b->messages[i];
        m->decrypt = decrypt;
        if (where == IN_PLACE) {
            m->out = m->in;
        } else if (where != APART) {
            m->key = beside_guard(i, 0, where, m->key, key_len);
            m->iv = beside_guard(i, 1, where, m->iv, m->iv_len);
            m->aad = beside_guard(i, 2, where, m->aad, m->aad_len);
            m->in = beside_guard(i, 3, where, NULL, m->len);
            m->out = beside_guard(i, 4, where, NULL, m->len);
            m->tag_out = beside_guard(i, 5, where, NULL, m->tag_len);
        }
        message_prepare(m);
        if (where == IN_PLACE && b->algorithm->mac && m->len >= m->tag_len)
            m->tag_out = m->in;

        uint8_t *in = m->len ? m->in : NULL, *out = m->len ? m->out : NULL;

        b->packets[i] = (gmaccel_aead_packet){
            .packet = {m->key, key_len, m->iv, m->iv_len, in, b->algorithm->mac ? m->tag_out : out, message_nbits(m)},
            .aad = m->aad_len ? m->aad : NULL,
            .aad_nbits = message_aad_nbits(m),
            .tag = m->tag_out,
            .authentic = -1,
        };
    }
}

static gmaccel_status batch_call(batch *b, size_t *bad_index)
{
    gmaccel_packet packets[MAX_PACKETS];

    if (b->algorithm->aead)
        return gmaccel_zuc_aead(id_of(b->algorithm), b->operation, b->tag_len, b->packets, b->count, bad_index);
    for (size_t i = 0; i < b->count; i++)
        packets[i] = b->packets[i].packet;
    return gmaccel_zuc(id_of(b->algorithm), b->tag_len, packets, b->count, bad_index);
}

static void batch_check(batch *b, layout where, bool decrypt)
{
    batch_prepare(b, where, decrypt);
    describe_case("%s, %zu packets, layout %d", b->algorithm->name, b->count, where);
    check(batch_call(b, &b->bad_index) == GMACCEL_OK);
    for (size_t i = 0; i < b->count; i++) {
        describe_case("%s, tag of %zu, layout %d, %s: packet %zu of %zu, of %zu bytes", b->algorithm->name, b->tag_len,
                      where, decrypt ? "decrypting" : "encrypting", i, b->count, b->runs[i].len);
        message_check(&b->runs[i]);
        check(!(b->algorithm->aead && decrypt) || b->packets[i].authentic == 1);
    }
}

static void batch_check_every_way(batch *b)
{
    for (layout where = 0; where < NLAYOUTS; where++)
        batch_check(b, where, b->algorithm->cipher && random_below(2));
}

static uint64_t mixed_nbits(void)
{
    static const size_t LIMITS[] = {1, 40, 300, 300, 1000, 1000, 1000, 1000, 1000, 5000, 5000, 12500};

    return random_below(random_below(50) ? LIMITS[random_below(GM_COUNT(LIMITS))] : 80000);
}

static void mixed_batches(const algorithm *a)
{
    for (size_t count = 0; count <= MAX_PACKETS; count++) {
        if (sampling() && count > 2 && count != GM_ZUC_MAX_LANES + 1 && count != 50)
            continue;

        batch *b = batch_new(a);

        while (b->count < count)
            batch_add(b, mixed_nbits());
        batch_check_every_way(b);
        batch_free(b);
    }
}

static void batches_of_0_to_100_mixed_packets(void **state)
{
    for_each_algorithm(*state, in_library, mixed_batches);
}

/* Lanes that end together, at each length to past one stride, and far past the peers' limit of 8188 bytes. */
static void equal_batches(const algorithm *a)
{
    for (uint64_t nbits = 0; nbits < 8 * (GM_ZUC_LANE_STRIDE + 64); nbits += nbits < 300 ? 1 : 13) {
        if (sweep_takes(nbits, 1024)) {
            batch *b = batch_new(a);

            while (b->count < GM_ZUC_MAX_LANES)
                batch_add(b, nbits);
            batch_check(b, AT_PAGE_ENDS, false);
            batch_free(b);
        }
    }

    batch *b = batch_new(a);

    while (b->count < GM_ZUC_MAX_LANES + 1)
        batch_add(b, 8 * (sampling() ? 9000 : 65536) - 8 + b->count);
    batch_check(b, AT_PAGE_ENDS, false);
    batch_free(b);
}

static void batches_of_equal_packets(void **state)
{
    for_each_algorithm(*state, in_library, equal_batches);
}

/* The other packets are as long as the vector's, so that all stay in their lanes to the end. */
static void vector_in_lanes(const test_host *host, const stanza *v, size_t nplaces)
{
    algorithm a = algorithm_named(host, v->values[0]);

    if (!in_library(&a))
        return;

    message m = stanza_message(v, &a);
    batch *b = batch_new(&a);

    b->tag_len = m.tag_len;
    while (b->count < GM_ZUC_MAX_LANES)
        batch_add(b, message_nbits(&m));
    for (size_t i = 0, first = random_below(b->count); i < nplaces; i++) {
        message *place = &b->messages[(first + i) % b->count], displaced = *place;

        *place = m;
        batch_check(b, APART, false);
        *place = displaced;
    }
    batch_free(b);
    message_free(&m);
}

static void vector_in_every_lane(const test_host *host, const stanza *v)
{
    vector_in_lanes(host, v, GM_ZUC_MAX_LANES);
}

static void vector_in_some_lane(const test_host *host, const stanza *v)
{
    vector_in_lanes(host, v, 1);
}

static void zero_feedback_in_every_lane(void **state)
{
    for_each_stanza(*state, "computed-zuc-zero-feedback.txt", "Key", vector_in_every_lane);
}

static void known_answers(void **state)
{
    for_each_stanza(*state, sampling() ? "zuc256-3gpp.txt" : "*zuc*.txt", "Key", vector_in_some_lane);
}

static void build_iv(const test_host *host, const stanza *v)
{
    uint8_t expected[16], extra[6];
    uint32_t count = (uint32_t)stanza_number(v, "Count");
    unsigned bearer = (unsigned)stanza_number(v, "Bearer"), direction = (unsigned)stanza_number(v, "Direction");
    size_t len = stanza_bytes(v, "ExtraIV", extra, sizeof extra) ? 16 : 5;
    uint8_t *iv = memset(beside_guard(0, 1, AT_PAGE_ENDS, NULL, len), UNWRITTEN, len);

    (void)host;
    stanza_bytes(v, "IV", expected, sizeof expected);
    if (len == 5) {
        expected[4] |= (uint8_t)(direction << 2); /* EIA3's generator takes the direction elsewhere */
        check(gmaccel_iv_128(iv, count, bearer, direction) == GMACCEL_OK);
    } else {
        expected[0] = 0;
        check(gmaccel_iv_256(iv, count, bearer, direction, all_bytes_are(extra, 6, 0) ? NULL : extra) == GMACCEL_OK);
    }
    check_bytes(iv, expected, len);
}

static void iv_builders(void **state)
{
    uint8_t iv[16];

    for_each_stanza(*state, "*.txt", "Count", build_iv);
    memset(iv, UNWRITTEN, sizeof iv);
    check(gmaccel_iv_128(iv, 0, 32, 0) == GMACCEL_BAD_ARGUMENT);
    check(gmaccel_iv_128(iv, 0, 256, 0) == GMACCEL_BAD_ARGUMENT);
    check(gmaccel_iv_128(iv, 0, 0, 2) == GMACCEL_BAD_ARGUMENT);
    check(gmaccel_iv_256(iv, 0, 32, 0, NULL) == GMACCEL_BAD_ARGUMENT);
    check(gmaccel_iv_256(iv, 0, 0, 2, NULL) == GMACCEL_BAD_ARGUMENT);
    check(gmaccel_iv_128(NULL, 0, 0, 0) == GMACCEL_BAD_ARGUMENT);
    check(all_bytes_are(iv, sizeof iv, UNWRITTEN));
}

static void check_nothing_written(batch *b, gmaccel_status expected, size_t index)
{
    check(batch_call(b, NULL) == expected);
    check(batch_call(b, &b->bad_index) == expected);
    check(b->bad_index == index);
    for (size_t i = 0; i < b->count; i++) {
        const message *m = &b->runs[i];

        check(all_bytes_are(m->out, m->len, UNWRITTEN) && all_bytes_are(m->tag_out, m->tag_len, UNWRITTEN));
        check(b->packets[i].authentic == -1);
    }
}

typedef enum {
    NULL_KEY,
    SHORT_KEY,
    LONG_KEY,
    NULL_IV,
    WRONG_IV_LEN,
    HUGE_IV_LEN,
    IV_OUT_OF_RANGE,
    WRONG_TAG_CODE,
    NULL_IN,
    NULL_OUT,
    PAST_THE_LAST_ADDRESS,
    OUT_AFTER_IN,
    OUT_BEFORE_IN,
    NULL_AAD,
    NULL_TAG,
    NFAULTS
} fault;

/* Returns what the call must then say: GMACCEL_OK if the algorithm cannot have this fault. */
static gmaccel_status spoil(const algorithm *a, gmaccel_aead_packet *aead, fault what)
{
    static const uint8_t WIDE_FIELD[25] = {[24] = 64}, NO_TAG_CODE[16] = {1};
    gmaccel_packet *p = &aead->packet;

    switch (what) {
    case NULL_KEY:
        p->key = NULL;
        return GMACCEL_BAD_KEY;
    case SHORT_KEY:
    case LONG_KEY:
        p->key_len = what == SHORT_KEY ? p->key_len / 2 : p->key_len * 2;
        return GMACCEL_BAD_KEY;
    case NULL_IV:
        p->iv = NULL;
        return GMACCEL_BAD_IV;
    case WRONG_IV_LEN:
    case HUGE_IV_LEN:
        p->iv_len = what == HUGE_IV_LEN ? p->iv_len + 256 : random_len_in(LENS(0, 33) & ~a->iv_lens);
        return GMACCEL_BAD_IV;
    case IV_OUT_OF_RANGE:
        p->iv = WIDE_FIELD;
        p->iv_len = sizeof WIDE_FIELD;
        return GMACCEL_BAD_IV;
    case WRONG_TAG_CODE:
        p->iv = NO_TAG_CODE;
        return a->tag_lens == LENS(4, 16) ? GMACCEL_BAD_IV : GMACCEL_OK;
    case NULL_IN:
        p->in = NULL;
        return GMACCEL_BAD_BUFFER;
    case NULL_OUT:
        p->out = NULL;
        return GMACCEL_BAD_BUFFER;
    case PAST_THE_LAST_ADDRESS:
        p->in = (const uint8_t *)(UINTPTR_MAX - 3); /* NOLINT(performance-no-int-to-ptr) */
        return GMACCEL_BAD_BUFFER;
    case OUT_AFTER_IN:
    case OUT_BEFORE_IN:
        p->nbits = 17;
        p->in = p->out + (what == OUT_BEFORE_IN ? 2 : 0);
        p->out += what == OUT_AFTER_IN ? 2 : 0;
        return a->cipher ? GMACCEL_BAD_BUFFER : GMACCEL_OK;
    case NULL_AAD:
        aead->aad = NULL;
        aead->aad_nbits = 1;
        return a->aead ? GMACCEL_BAD_BUFFER : GMACCEL_OK;
    default:
        aead->tag = NULL;
        return a->aead ? GMACCEL_BAD_BUFFER : GMACCEL_OK;
    }
}

static void refuse_bad_packets(const algorithm *a)
{
    batch *b = batch_new(a);

    while (b->count < 40)
        batch_add(b, 64 + random_below(500));
    for (fault what = 0; what < NFAULTS; what++) {
        for (size_t index = 0; index < b->count; index += 13) {
            describe_case("%s, fault %d in packet %zu", a->name, what, index);
            batch_prepare(b, APART, false);
            gmaccel_status expected = spoil(a, &b->packets[index], what);

            if (expected != GMACCEL_OK)
                check_nothing_written(b, expected, index);
        }
    }
    batch_prepare(b, APART, false);
    for (b->tag_len = 0; b->tag_len < 70; b->tag_len++) {
        describe_case("%s, tag of %zu", a->name, b->tag_len);
        if (!len_in(b->tag_len, a->tag_lens))
            check_nothing_written(b, GMACCEL_BAD_TAG_LEN, b->count);
    }
    batch_free(b);
}

static void a_bad_packet_is_named_and_nothing_is_written(void **state)
{
    for_each_algorithm(*state, in_library, refuse_bad_packets);
}

static void bad_arguments(void **state)
{
    static const int NOT_PLAIN[] = {0, GMACCEL_256_NCA6, 9, -1};
    gmaccel_aead_packet aead = {0};
    size_t index = NO_INDEX;

    (void)state;
    for (size_t i = 0; i < GM_COUNT(NOT_PLAIN); i++) {
        index = NO_INDEX;
        check(gmaccel_zuc((gmaccel_algorithm)NOT_PLAIN[i], 16, &aead.packet, 1, &index) == GMACCEL_BAD_ARGUMENT);
        check(index == 1);
    }
    check(gmaccel_zuc(GMACCEL_ZUC_128, 0, NULL, 3, &index) == GMACCEL_BAD_ARGUMENT && index == 3);
    check(gmaccel_zuc_aead(GMACCEL_256_NCA6, GMACCEL_SEAL, 16, NULL, 2, &index) == GMACCEL_BAD_ARGUMENT && index == 2);
    check(gmaccel_zuc_aead(GMACCEL_256_NIA6, GMACCEL_SEAL, 16, &aead, 1, &index) == GMACCEL_BAD_ARGUMENT && index == 1);
    check(gmaccel_zuc_aead(GMACCEL_256_NCA6, 0, 16, &aead, 1, NULL) == GMACCEL_BAD_ARGUMENT);
}

static void open_damaged_packets(const algorithm *a)
{
    for (size_t count = 1; count <= 50; count += 7) {
        batch *b = batch_new(a);
        size_t first = random_below(count);

        while (b->count < count)
            batch_add(b, 8 + mixed_nbits());
        batch_prepare(b, AT_PAGE_ENDS, true);
        for (size_t i = first; i < count; i += 3)
            (i % 2 ? b->runs[i].in : b->runs[i].tag_out + b->tag_len - 1)[0] ^= 1;
        check(batch_call(b, &b->bad_index) == GMACCEL_NOT_AUTHENTIC && b->bad_index == first);
        for (size_t i = 0; i < count; i++) {
            bool damaged = i >= first && (i - first) % 3 == 0;

            describe_case("packet %zu of %zu", i, count);
            check(b->packets[i].authentic == !damaged);
            if (damaged)
                check(all_bytes_are(b->runs[i].out, b->runs[i].len, UNWRITTEN));
            else
                message_check(&b->runs[i]);
        }
        batch_free(b);
    }
}

static void opening_withholds_only_the_damaged_packets(void **state)
{
    algorithm a = algorithm_named(*state, "256-NCA6");

    open_damaged_packets(&a);
}

static void the_back_end_stays_as_first_chosen(void **state)
{
    const test_host *host = *state;

    check(getenv("GMACCEL_BACKEND") == NULL);
    assert_string_equal(gmaccel_backend(), host->backend->zuc->backend);
}

/* Runs the tests in a child whose first call to the library sees this setting. */
static bool passes_under(const char *setting, const gm_backend *backend, const struct CMUnitTest *tests, size_t ntests)
{
    int status = 0;

    (void)fflush(NULL);
    pid_t child = fork();

    if (child == 0) {
        check(setenv("GMACCEL_BACKEND", setting, 1) == 0 && gmaccel_backend());
        exit(run_on_backend(backend, tests, ntests));
    }
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_back_end_stays_as_first_chosen),
        cmocka_unit_test(known_answers),
        cmocka_unit_test(zero_feedback_in_every_lane),
        cmocka_unit_test(batches_of_0_to_100_mixed_packets),
        cmocka_unit_test(batches_of_equal_packets),
        cmocka_unit_test(opening_withholds_only_the_damaged_packets),
        cmocka_unit_test(a_bad_packet_is_named_and_nothing_is_written),
        cmocka_unit_test(bad_arguments),
        cmocka_unit_test(iv_builders),
    };
    bool passed = passes_under("no such back end", best_backend(), tests, 1);
    size_t nrun = 0;

    for (size_t i = 0; i < gm_nbackends; i++) {
        if (backend_runs(&gm_backends[i])) {
            passed &= passes_under(gm_backends[i].name, &gm_backends[i], tests, GM_COUNT(tests));
            nrun++;
        }
    }
    if (!passed)
        return EXIT_FAILURE;
    return nrun ? EXIT_SUCCESS : EXIT_SKIPPED;
}

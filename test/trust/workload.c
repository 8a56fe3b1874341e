#include "workload.h"

#include <openssl/evp.h>

#include "bytes.h"
#include "gmaccel.h"

/* The last three fields are wishes: an algorithm that refuses one runs with its default. */
typedef struct shape {
    size_t len, iv_len, tag_len, nspare_bits;
} shape;

static const shape SHAPES[] = {
    {0, 16, 16, 0},   {1, 12, 4, 3},    {15, 23, 8, 0},
    {16, 25, 16, 7},  {17, 32, 12, 0},  {33, 7, 4, 1},
    {64, 5, 8, 0},    {100, 13, 16, 5}, {129, 16, 4, 0},
    {255, 12, 8, 0},  {300, 25, 16, 2}, {512, 32, 10, 0},
    {777, 23, 4, 0},  {1500, 12, 8, 4}, {2048, 60, 16, 0},
    {4099, 5, 16, 0}, {9001, 12, 8, 6}, {MAX_MESSAGE_LEN, 16, 16, 0},
};
const size_t nshapes = GM_COUNT(SHAPES);

/* Valid as the IV of every algorithm, at every length. */
static const uint8_t IV[128] = {0, 0x3f, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0xff, 0xff, 0xff, 0xf0, 16, 17, 18, 19, 20};

enum { MAX_TAG_LEN = 16, MAX_PADDING = 64, PIPE_STRIDE = MAX_MESSAGE_LEN / MAX_PIPES };

/* Static, so that the stack holds only what the product put there. */
static uint8_t ciphertext[MAX_MESSAGE_LEN + MAX_PADDING], plaintext[MAX_MESSAGE_LEN + 2 * MAX_PADDING];
static uint8_t tags[MAX_PIPES][MAX_TAG_LEN];

typedef struct job {
    workload *work;
    const core_algorithm *a;
    shape shape;
    void *ctx;
    size_t out_len;
    bool out_of_memory;
} job;

static bool show(const workload *work, const uint8_t *output, size_t message_len)
{
    if (work->observe && message_len)
        work->observe(output, message_len);
    return true;
}

static bool open_context(job *j)
{
    j->ctx = j->a->newctx(j->a->provider_ctx);
    j->out_len = 0;
    j->out_of_memory |= !j->ctx;
    return j->ctx;
}

static bool close_context(job *j, bool ok)
{
    if (j->ctx)
        j->a->freectx(j->ctx);
    return ok;
}

static bool move_to_copy(job *j)
{
    void *copy = j->a->dupctx(j->ctx);

    j->a->freectx(j->ctx);
    j->ctx = copy;
    j->out_of_memory |= !copy;
    return copy;
}

/* Ends a call that took data, and that began when `before` allocations had been made. */
static bool data_call_ended(job *j, size_t before, int result)
{
    j->work->nallocations_by_data += core.nallocations - before;
    return result;
}

static bool update(job *j, uint8_t *out, const uint8_t *in, size_t len)
{
    size_t before = core.nallocations, out_len = 0;
    int result = j->a->is_mac
                     ? j->a->mac_update(j->ctx, in, len)
                     : j->a->update(j->ctx, out ? out + j->out_len : NULL, &out_len, len + MAX_PADDING, in, len);

    j->out_len += out ? out_len : 0;
    return data_call_ended(j, before, result);
}

static bool final(job *j, uint8_t *out)
{
    size_t before = core.nallocations, out_len = 0;
    int result = j->a->is_mac ? j->a->mac_final(j->ctx, out, &out_len, MAX_TAG_LEN)
                              : j->a->final(j->ctx, out + j->out_len, &out_len, MAX_PADDING);

    j->out_len += out_len;
    return data_call_ended(j, before, result);
}

static bool update_in_pieces(job *j, uint8_t *out, const uint8_t *in, size_t len)
{
    size_t cut = len % 2 ? len / 7 : 0;

    if (j->a->mode == EVP_CIPH_CCM_MODE || j->a->mode == EVP_CIPH_XTS_MODE)
        return move_to_copy(j) && update(j, out, in, len);
    return update(j, out, in, cut) && move_to_copy(j) && update(j, out, in + cut, len - cut);
}

static void wish_for_spare_bits(job *j)
{
    if (j->shape.nspare_bits)
        (void)set_number(j->a, j->ctx, "bits", 8 * j->shape.len - j->shape.nspare_bits);
}

static bool run_mac(job *j)
{
    const core_algorithm *a = j->a;

    if (!open_context(j))
        return false;
    (void)set_number(a, j->ctx, "size", j->shape.tag_len);
    wish_for_spare_bits(j);
    return close_context(j,
                         a->mac_init(j->ctx, j->work->key, a->key_len, NULL) &&
                             (set_bytes(a, j->ctx, "iv", IV, j->shape.iv_len) || set_bytes(a, j->ctx, "iv", IV, 16)) &&
                             update_in_pieces(j, NULL, j->work->data, j->shape.len) && final(j, tags[0]) &&
                             show(j->work, tags[0], j->shape.len));
}

/* Opens a context, and sets all but key and IV. */
static bool configure(job *j, bool encrypt)
{
    const core_algorithm *a = j->a;
    OSSL_PARAM ieee[] = {OSSL_PARAM_utf8_string("xts_standard", "IEEE", 4), OSSL_PARAM_END};

    if (!open_context(j) || !a->init[encrypt](j->ctx, NULL, 0, NULL, 0, j->shape.nspare_bits ? ieee : NULL))
        return false;
    (void)set_number(a, j->ctx, "ivlen", j->shape.iv_len);
    if (a->aead)
        (void)set_bytes(a, j->ctx, "tag", encrypt ? NULL : tags[0], j->shape.tag_len);
    return true;
}

static bool run_cipher(job *j, bool encrypt, uint8_t *out, const uint8_t *in, size_t len)
{
    const core_algorithm *a = j->a;
    bool ok = configure(j, encrypt) &&
              a->init[encrypt](j->ctx, j->work->key, a->key_len, IV, get_number(a, j->ctx, "ivlen"), NULL);

    if (ok)
        wish_for_spare_bits(j);
    if (a->mode == EVP_CIPH_CCM_MODE)
        ok = ok && update(j, NULL, NULL, len);
    if (a->aead)
        ok = ok && update(j, NULL, j->work->data, 1 + len / 3);
    ok = ok && update_in_pieces(j, out, in, len) && final(j, out);
    if (a->aead && encrypt)
        ok = ok && get_bytes(a, j->ctx, "tag", tags[0], j->shape.tag_len) && show(j->work, tags[0], j->shape.len);
    return close_context(j, ok && show(j->work, out, j->shape.len));
}

static bool run_messages(job *j)
{
    if (!run_cipher(j, true, ciphertext, j->work->data, j->shape.len))
        return false;

    size_t len = j->out_len;

    if (!run_cipher(j, false, plaintext, ciphertext, len) || j->out_len != j->shape.len)
        return false;
    tags[0][0] ^= 1;
    ciphertext[len ? len - 1 : 0] ^= 0x80;
    (void)run_cipher(j, false, ciphertext, ciphertext, len);
    return !j->out_of_memory;
}

static bool run_tls_record(job *j, bool encrypt)
{
    const core_algorithm *a = j->a;
    size_t len = EVP_GCM_TLS_EXPLICIT_IV_LEN + j->shape.len + MAX_TAG_LEN, stated = encrypt ? len - MAX_TAG_LEN : len;
    uint8_t header[EVP_AEAD_TLS1_AAD_LEN] = {[11] = (uint8_t)(stated >> 8), (uint8_t)stated};

    j->shape.iv_len = 12;
    j->shape.tag_len = MAX_TAG_LEN;
    if (encrypt)
        memcpy(ciphertext + EVP_GCM_TLS_EXPLICIT_IV_LEN, j->work->data, j->shape.len);
    return close_context(
        j, configure(j, encrypt) && a->init[encrypt](j->ctx, j->work->key, a->key_len, NULL, 0, NULL) &&
               set_bytes(a, j->ctx, "tlsivfixed", IV, EVP_GCM_TLS_FIXED_IV_LEN) &&
               set_bytes(a, j->ctx, "tlsaad", header, sizeof header) && update(j, ciphertext, ciphertext, len) &&
               show(j->work, ciphertext + EVP_GCM_TLS_EXPLICIT_IV_LEN, j->shape.len));
}

/* Lengths that differ from lane to lane, so that lanes end and are refilled at different times. */
static size_t packet_len(size_t seed, size_t i)
{
    return (seed + i * i * 37) % PIPE_STRIDE;
}

static bool run_pipeline(job *j)
{
    const core_algorithm *a = j->a;
    size_t npipes = MAX_PIPES - j->shape.len % MAX_PIPES, len[MAX_PIPES], out_len[MAX_PIPES];
    const uint8_t *iv[MAX_PIPES], *in[MAX_PIPES];
    uint8_t *out[MAX_PIPES];

    for (size_t i = 0; i < npipes; i++) {
        iv[i] = IV;
        in[i] = j->work->data + i * PIPE_STRIDE;
        out[i] = ciphertext + i * PIPE_STRIDE;
        len[i] = packet_len(j->shape.len, i);
    }

    bool ok = open_context(j) && a->pipeline_init[true](j->ctx, j->work->key, a->key_len, npipes, iv, a->iv_len, NULL);

    for (int piece = 0; piece < 2 && ok; piece++) {
        size_t before = core.nallocations;

        ok = data_call_ended(j, before, a->pipeline_update(j->ctx, npipes, out, out_len, len, in, len));
        for (size_t i = 0; i < npipes && ok; i++)
            show(j->work, out[i], len[i]);
        ok = ok && move_to_copy(j);
    }
    return close_context(j, ok && a->pipeline_final(j->ctx, npipes, out, out_len, len));
}

static bool is_settable(const core_algorithm *a, const char *name)
{
    const OSSL_PARAM *param = a->settable(NULL, a->provider_ctx);

    while (param->key && strcmp(param->key, name) != 0)
        param++;
    return param->key;
}

bool run_workload(workload *work, const core_algorithm *a, size_t shape_index)
{
    job j = {.work = work, .a = a, .shape = SHAPES[shape_index]};

    if (a->is_mac)
        return run_mac(&j);
    if (a->mode == EVP_CIPH_XTS_MODE && j.shape.len < 16)
        j.shape.len += 16;
    return run_messages(&j) &&
           (work->without_tls_records || !is_settable(a, "tlsaad") ||
            (run_tls_record(&j, true) && run_tls_record(&j, false))) &&
           (!a->pipeline_update || run_pipeline(&j));
}

/* The packets' lengths vary, and the rest is as in the model. False if the library refuses them. */
static bool run_batch(workload *work, gmaccel_algorithm which, size_t tag_len, gmaccel_packet model, size_t count)
{
    gmaccel_packet packets[MAX_PIPES] = {0};
    gmaccel_aead_packet sealed[MAX_PIPES];

    for (size_t i = 0; i < count; i++) {
        packets[i] = model;
        packets[i].in = work->data + i * PIPE_STRIDE;
        packets[i].out = ciphertext + i * PIPE_STRIDE;
        packets[i].nbits = 8 * packet_len(500 + count, i) + i % 8;
        sealed[i] = (gmaccel_aead_packet){packets[i], work->data, 8 + 45 * i, tags[i], 0};
    }
    if (gmaccel_zuc(which, tag_len, packets, count, NULL) == GMACCEL_OK) {
        for (size_t i = 0; i < count; i++)
            show(work, packets[i].out, (size_t)(packets[i].nbits / 8));
        return true;
    }
    if (gmaccel_zuc_aead(which, GMACCEL_SEAL, tag_len, sealed, count, NULL) != GMACCEL_OK)
        return false;
    for (size_t i = 0; i < count; i++) {
        show(work, tags[i], (size_t)(packets[i].nbits / 8));
        sealed[i].packet.in = sealed[i].packet.out;
    }
    tags[count / 2][0] ^= 1;
    return gmaccel_zuc_aead(which, GMACCEL_OPEN, tag_len, sealed, count, NULL) == GMACCEL_NOT_AUTHENTIC;
}

bool run_library_workload(workload *work, int algorithm_number)
{
    static const size_t COUNTS[] = {1, 3, 9, MAX_PIPES};
    bool ran = false;

    for (size_t key_len = 16; key_len <= 32; key_len += 16)
        for (size_t iv_len = 1; iv_len <= 32; iv_len++)
            for (size_t tag_len = 0; tag_len <= MAX_TAG_LEN; tag_len += 4)
                for (size_t i = 0; i < GM_COUNT(COUNTS); i++)
                    ran |= run_batch(work, (gmaccel_algorithm)algorithm_number, tag_len,
                                     (gmaccel_packet){.key = work->key, .key_len = key_len, .iv = IV, .iv_len = iv_len},
                                     COUNTS[i]);
    return ran;
}

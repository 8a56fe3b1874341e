/*
 * A libFuzzer target. The input picks an algorithm and spells a sequence of calls, with parameters of any type and
 * size. Every back end plays it and must give the same transcript. Buffers are allocated at their exact size, for
 * AddressSanitizer. The input may also spell a batch for libgmaccel, which must agree with its packets sent singly.
 */
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend.h"
#include "core.h"
#include "gmaccel.h"
#include "support/data.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int __wrap_getentropy(void *out, size_t len);

enum { MAX_IV_LEN = 128 };
enum { MAX_BACKENDS = 8, MAX_CALLS = 40, MAX_PARAMS = 3, MAX_BUFFERS = 512, MAX_PACKETS = 40, UNWRITTEN = 0xee };

/* One playing of the input. */
static struct {
    const uint8_t *input, *end;
    const core_algorithm *a;
    void *ctx;
    uint64_t transcript, filler;
    size_t nerrors, npipes;
    uint8_t tag[16]; /* the last that was read, so that decryptions can succeed */
    void *buffers[MAX_BUFFERS];
    size_t nbuffers;
} play;

/* Generated IVs must be the same in each playing. */
int __wrap_getentropy(void *out, size_t len)
{
    memset(out, 0x5c, len);
    return 0;
}

static void require(bool condition, const char *rule)
{
    if (!condition) {
        (void)fprintf(stderr, "%s: %s\n", play.a ? play.a->name : "libgmaccel", rule);
        abort();
    }
}

static unsigned choose(unsigned nchoices)
{
    return play.input < play.end ? *play.input++ % nchoices : 0;
}

static bool rarely(void)
{
    return choose(16) == 15;
}

static size_t short_len(void)
{
    static const uint8_t USUAL[] = {16, 4, 8, 12, 13, 5, 6, 23, 25, 32, 0, 1};

    return rarely() ? choose(256) : USUAL[choose(GM_COUNT(USUAL))];
}

static size_t message_len(void)
{
    size_t len = choose(256);

    return rarely() ? 37 * len : choose(2) ? 16 * (len % 80) : len;
}

static void record(const void *bytes, size_t len)
{
    play.transcript = hash_bytes(play.transcript, bytes, len);
}

/* It lasts until the end of the call. */
static uint8_t *blank(size_t len)
{
    uint8_t *bytes = malloc(len); // NOLINT(clang-analyzer-optin.portability.UnixAPI): any access must then fault

    if (!bytes || play.nbuffers == MAX_BUFFERS)
        abort();
    play.buffers[play.nbuffers++] = bytes;
    return memset(bytes, UNWRITTEN, len);
}

static uint8_t *filled(size_t len)
{
    static const uint8_t MASKS[] = {0xff, 0x3f, 0x01, 0};
    uint8_t *bytes = blank(len), mask = MASKS[choose(4)], flip = rarely() ? 0xff : 0;

    for (size_t i = 0; i < len; i++) {
        play.filler = play.filler * 6364136223846793005 + 1442695040888963407;
        bytes[i] = ((uint8_t)(play.filler >> 56) & mask) ^ flip;
    }
    if (len && choose(2))
        bytes[0] = 0;
    return bytes;
}

static void free_buffers(void)
{
    while (play.nbuffers)
        free(play.buffers[--play.nbuffers]);
}

static bool called(int result)
{
    require(!result || core.nerrors == play.nerrors, "a call that succeeded raised an error");
    record(&result, sizeof result);
    if (core.nerrors != play.nerrors)
        record(&core.reason, sizeof core.reason);
    play.nerrors = core.nerrors;
    return result;
}

static void fill_number(OSSL_PARAM *param)
{
    uint64_t value = rarely() ? UINT64_MAX >> choose(64) : choose(2) ? short_len() : 8 * message_len() - choose(8);
    uint32_t narrow = (uint32_t)value;

    if (param->data_size == sizeof value)
        memcpy(param->data, &value, sizeof value);
    if (param->data_size == sizeof narrow)
        memcpy(param->data, &narrow, sizeof narrow);
}

/* Mostly as the list describes it; at times of another type or size, with no data, or from the other list. */
static OSSL_PARAM make_param(bool setting)
{
    static const char *const WORDS[] = {"GB", "ieee", "IEEE!", ""};
    const OSSL_PARAM *list = (setting != rarely() ? play.a->settable : play.a->gettable)(NULL, play.a->provider_ctx);
    unsigned nlisted = 1;

    while (list[nlisted].key)
        nlisted++;

    OSSL_PARAM param = list[choose(nlisted)];

    if (rarely())
        param.data_type = choose(OSSL_PARAM_OCTET_PTR + 2);

    bool is_number = param.data_type == OSSL_PARAM_INTEGER || param.data_type == OSSL_PARAM_UNSIGNED_INTEGER;

    param.data_size = is_number && !rarely() ? (size_t)4 << choose(2) : short_len();
    /* By OpenSSL's convention, asking for no bytes of tlsivgen means that there is room for the whole IV. */
    param.data = filled(param.data_size == 0 && strcmp(param.key, "tlsivgen") == 0 ? MAX_IV_LEN : param.data_size);
    if (is_number) {
        fill_number(&param);
    } else if (param.data_type == OSSL_PARAM_UTF8_PTR || param.data_type == OSSL_PARAM_OCTET_PTR) {
        param.data = memcpy(blank(sizeof param.data), &param.data, sizeof param.data);
    } else if (param.data_type == OSSL_PARAM_UTF8_STRING && !rarely()) {
        const char *word = WORDS[choose(GM_COUNT(WORDS))];

        param.data_size = strlen(word);
        param.data = memcpy(blank(param.data_size + 1), word, param.data_size + 1);
    } else if (strcmp(param.key, "tag") == 0 && choose(2)) {
        memcpy(param.data, play.tag, gm_min(param.data_size, sizeof play.tag));
    }
    if (rarely())
        param.data = NULL;
    param.return_size = OSSL_PARAM_UNMODIFIED;
    return param;
}

static OSSL_PARAM *make_params(OSSL_PARAM params[MAX_PARAMS + 1], bool setting)
{
    size_t count = rarely() ? choose(MAX_PARAMS + 1) : 1;

    for (size_t i = 0; i < count; i++)
        params[i] = make_param(setting);
    params[count] = (OSSL_PARAM)OSSL_PARAM_END;
    return params;
}

static void call_set(void)
{
    OSSL_PARAM params[MAX_PARAMS + 1];

    called(play.a->set(play.ctx, rarely() ? NULL : make_params(params, true)));
}

static void call_get(void)
{
    OSSL_PARAM params[MAX_PARAMS + 1];

    if (!called(play.a->get(play.ctx, make_params(params, false))))
        return;
    for (const OSSL_PARAM *param = params; param->key; param++) {
        if (!param->data || param->return_size == OSSL_PARAM_UNMODIFIED)
            continue;

        bool is_pointer = param->data_type == OSSL_PARAM_OCTET_PTR;
        const void *value = is_pointer ? *(void **)param->data : param->data;

        record(value, value ? param->return_size : 0);
        if (value && strcmp(param->key, "tag") == 0)
            memcpy(play.tag, value, gm_min(param->return_size, sizeof play.tag));
    }
}

static void call_init(void)
{
    const core_algorithm *a = play.a;
    OSSL_PARAM storage[MAX_PARAMS + 1], *params = choose(4) == 3 ? make_params(storage, true) : NULL;
    size_t key_len = rarely() ? short_len() : a->key_len;
    size_t iv_len = rarely() ? short_len() : a->is_mac ? 16 : get_number(a, play.ctx, "ivlen");
    const uint8_t *key = choose(4) == 3 ? NULL : filled(key_len), *iv = choose(4) == 3 ? NULL : filled(iv_len);

    if (!a->is_mac)
        called(a->init[!choose(2)](play.ctx, key, key_len, iv, iv_len, params));
    else if (called(a->mac_init(play.ctx, key, key_len, params)) && iv)
        called(set_bytes(a, play.ctx, "iv", iv, iv_len));
}

static void check_output(bool ok, const uint8_t *out, size_t out_len, size_t out_size)
{
    bool may_zero = play.a->mode == EVP_CIPH_CCM_MODE;

    require(!ok || out_len <= out_size, "more output than there was room for");
    for (size_t i = 0; !ok && i < out_size; i++)
        require(out[i] == UNWRITTEN || (may_zero && out[i] == 0), "a refused call wrote output");
    record(out, out_size);
}

static void call_update(void)
{
    const core_algorithm *a = play.a;
    size_t len = message_len(), out_len = 0, out_size = rarely() ? message_len() : len + a->block_len;
    const uint8_t *in = (len == 0 || a->aead) && rarely() ? NULL : filled(len);

    if (a->is_mac) {
        called(a->mac_update(play.ctx, in, len));
        return;
    }

    OSSL_FUNC_cipher_update_fn *update = rarely() ? a->one_shot : a->update;
    uint8_t *out = blank(out_size);

    if (a->aead && choose(4) == 3) {
        called(update(play.ctx, NULL, &out_len, len, in, len));
    } else if (in && out_size >= len && choose(2)) {
        called(update(play.ctx, out, &out_len, out_size, memcpy(out, in, len), len));
        record(out, out_size);
    } else {
        bool ok = called(update(play.ctx, out, &out_len, out_size, in, len));

        check_output(ok, out, in ? out_len : 0, out_size);
    }
    record(&out_len, sizeof out_len);
}

static void call_final(void)
{
    size_t out_len = 0, out_size = rarely() ? short_len() : EVP_MAX_BLOCK_LENGTH;
    uint8_t *out = blank(out_size);
    bool ok = called((play.a->is_mac ? play.a->mac_final : play.a->final)(play.ctx, out, &out_len, out_size));

    check_output(ok, out, out_len, out_size);
}

static void call_copy(void)
{
    void *copy = play.a->dupctx(play.ctx);

    require(copy, "a copy failed");
    play.a->freectx(play.ctx);
    play.ctx = copy;
}

static void call_pipeline_init(void)
{
    const core_algorithm *a = play.a;
    const uint8_t *ivs[MAX_PIPES];
    size_t iv_len = rarely() ? short_len() : a->iv_len, key_len = rarely() ? short_len() : a->key_len;
    const uint8_t *key = rarely() ? NULL : filled(key_len);

    play.npipes = choose(MAX_PIPES + 1);
    for (size_t i = 0; i < play.npipes; i++)
        ivs[i] = filled(iv_len);
    called(a->pipeline_init[choose(2)](play.ctx, key, key_len, play.npipes, rarely() ? NULL : ivs, iv_len, NULL));
}

static void call_pipeline(void)
{
    if (!play.a->pipeline_update || choose(3) == 0) {
        (play.a->pipeline_update ? call_pipeline_init : call_update)();
        return;
    }

    size_t npipes = rarely() ? choose(MAX_PIPES + 1) : play.npipes, len[MAX_PIPES], out_size[MAX_PIPES];
    size_t out_len[MAX_PIPES] = {0}, short_pipe = rarely() ? choose(MAX_PIPES) : MAX_PIPES;
    const uint8_t *in[MAX_PIPES];
    uint8_t *out[MAX_PIPES];

    for (size_t i = 0; i < npipes; i++) {
        len[i] = message_len();
        out_size[i] = i == short_pipe ? len[i] / 2 : len[i];
        in[i] = filled(len[i]);
        out[i] = blank(out_size[i]);
    }

    bool ok = called(rarely() ? play.a->pipeline_final(play.ctx, npipes, out, out_len, out_size)
                              : play.a->pipeline_update(play.ctx, npipes, out, out_len, out_size, in, len));

    for (size_t i = 0; i < npipes; i++)
        check_output(ok, out[i], out_len[i], out_size[i]);
}

static void play_calls(const core_algorithm *a)
{
    static void (*const CALLS[])(void) = {call_update, call_init, call_set,      call_get,
                                          call_final,  call_copy, call_pipeline, call_update};

    play.a = a;
    play.ctx = a->newctx(a->provider_ctx);
    play.nerrors = core.nerrors;
    if (!rarely())
        call_init();
    for (size_t i = 0; i < MAX_CALLS && play.input < play.end; i++) {
        CALLS[choose(GM_COUNT(CALLS))]();
        free_buffers();
    }
    free_buffers();
    a->freectx(play.ctx);
}

/* One call of either of libgmaccel's functions. */
static gmaccel_status send(unsigned which, unsigned operation, size_t tag_len, gmaccel_aead_packet *packets,
                           size_t count, size_t *bad_index)
{
    gmaccel_packet plain[MAX_PACKETS];

    if (operation)
        return gmaccel_zuc_aead(which, operation, tag_len, packets, count, bad_index);
    for (size_t i = 0; i < count; i++)
        plain[i] = packets[i].packet;
    return gmaccel_zuc(which, tag_len, plain, count, bad_index);
}

static void play_batch(void)
{
    gmaccel_aead_packet packets[MAX_PACKETS];
    unsigned which = choose(GMACCEL_256_NCA6 + 2), operation = which == GMACCEL_256_NCA6 ? choose(4) : 0;
    size_t count = choose(MAX_PACKETS + 1), key_len = 16 << choose(2), iv_len = short_len(), tag_len = short_len();
    size_t out_len[MAX_PACKETS], bad_index = SIZE_MAX;

    for (size_t i = 0; i < count; i++) {
        size_t len = message_len(), aad_len = short_len();
        gmaccel_aead_packet *p = &packets[i];

        out_len[i] = tag_len && !operation ? tag_len : len;
        *p = (gmaccel_aead_packet){.aad_nbits = 8 * aad_len, .tag = blank(tag_len)};
        p->packet = (gmaccel_packet){.key_len = key_len, .iv_len = iv_len, .out = blank(out_len[i])};
        p->packet.nbits = 8 * len - (len ? choose(8) : 0);
        p->packet.key = filled(key_len);
        p->packet.iv = filled(iv_len);
        p->packet.in = choose(256) == 255 ? NULL : filled(len);
        p->aad = filled(aad_len);
    }

    gmaccel_status status = send(which, operation, tag_len, packets, count, &bad_index);

    require(status == GMACCEL_OK || bad_index <= count, "an error without its index");
    for (size_t i = 0; i < count; i++) {
        gmaccel_aead_packet alone = packets[i];

        alone.packet.out = blank(out_len[i]);
        alone.tag = blank(tag_len);
        if (status == GMACCEL_OK || status == GMACCEL_NOT_AUTHENTIC || i == bad_index)
            require(send(which, operation, tag_len, &alone, 1, NULL) == status, "a packet fares otherwise alone");
        require(memcmp(alone.packet.out, packets[i].packet.out, out_len[i]) == 0 &&
                    memcmp(alone.tag, packets[i].tag, tag_len) == 0,
                "a packet's output differs when it is alone");
    }
    free_buffers();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static provider providers[MAX_BACKENDS];
    static size_t nproviders;
    uint64_t expected = 0;

    if (nproviders == 0) {
        (void)gmaccel_backend(); /* makes its choice before core_load() caps it */
        for (size_t i = 0; i < gm_nbackends; i++)
            if (gm_backend_usable(&gm_backends[i]))
                require(core_load(&providers[nproviders++], OSSL_provider_init, gm_backends[i].name), core.text);
    }
    for (size_t i = 0; i < nproviders; i++) {
        memset(&play, 0, sizeof play);
        play.input = data;
        play.end = data + size;

        size_t choice = choose((unsigned)providers[i].nalgorithms + 3);

        if (choice >= providers[i].nalgorithms) {
            play_batch();
            break;
        }
        play_calls(&providers[i].algorithms[choice]);
        require(i == 0 || play.transcript == expected, "the back ends disagree");
        require(core.nlive == nproviders, "a context was leaked");
        expected = play.transcript;
    }
    return 0;
}

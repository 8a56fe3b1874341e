/* Published vectors anchor the lone stream and the multipliers. Each lane is compared with the lone stream. */
#include "selftest.h"
#include "zuc/zuc_mac.h"

static const uint8_t ZEROS[32] = {0};

/* "The ZUC-256 Stream Cipher" (2018): the key and IV are zeros, and the message is 500 bytes of 0x11. */
static bool mac_works(const gm_backend *backend, const uint32_t *expected, size_t tag_len)
{
    uint8_t message[500], tag[GM_ZUC_MAX_TAG_LEN];
    gm_zuc_mac mac;

    memset(message, 0x11, sizeof message);
    gm_zuc_load(&mac.zuc, GM_ZUC_256_MAC, ZEROS, ZEROS, 25, tag_len);
    gm_zuc_mac_start(&mac, backend, GM_ZUC_256_MAC, tag_len);
    gm_zuc_mac_update(&mac, message, 8 * sizeof message);
    gm_zuc_mac_tag(&mac, tag);
    for (size_t i = 0; i < tag_len / 4; i++)
        if (gm_load_be32(tag + 4 * i) != expected[i])
            return false;
    return true;
}

/* The streams differ in their keys' first bytes. The lone stream encrypts what each lane made, which must give zeros.
 */
static bool lanes_work(const gm_zuc_kernel *kernel, size_t nlanes, uint8_t *out)
{
    enum { NWORDS = sizeof ZEROS / 4 };
    uint8_t key[16] = {0};
    gm_zuc zuc[GM_ZUC_MAX_LANES];
    gm_zuc_lanes lanes;

    memset(lanes.mixing, 0xff, sizeof lanes.mixing);
    for (size_t lane = 0; lane < nlanes; lane++) {
        key[0] = (uint8_t)lane;
        gm_zuc_load(&zuc[lane], GM_ZUC_128, key, ZEROS, 16, 0);
        gm_zuc_lane_write(&lanes, lane, &zuc[lane].state);
    }
    kernel->run_lanes(&lanes, nlanes, 32 - NWORDS, out, NWORDS); /* mixing of both kinds */
    memset(lanes.mixing, 0, sizeof lanes.mixing);
    kernel->run_lanes(&lanes, nlanes, 0, out, NWORDS);
    for (size_t lane = 0; lane < nlanes; lane++, out += GM_ZUC_LANE_STRIDE) {
        gm_zuc_xor(&zuc[lane], kernel, out, out, sizeof ZEROS);
        if (memcmp(out, ZEROS, sizeof ZEROS) != 0)
            return false;
    }
    return true;
}

/* ETSI SAGE's test set 1 for ZUC-128, cut short of a whole word: the key and IV are zeros. */
static bool cipher_works(const gm_zuc_kernel *kernel)
{
    uint8_t text[7] = {0x27, 0xbe, 0xde, 0x74, 0x01, 0x80, 0x82};
    gm_zuc zuc;

    gm_zuc_load(&zuc, GM_ZUC_128, ZEROS, ZEROS, 16, 0);
    gm_zuc_xor(&zuc, kernel, text, text, sizeof text);
    return memcmp(text, ZEROS, sizeof text) == 0;
}

/* 3GPP TS 35.247, POLYVAL test 1, is dot(1, 1). A longer message, in both byte orders, is compared with portable. */
static bool polyval_works(const gm_backend *backend, uint8_t *buffer)
{
    enum { LEN = 16 * (GM_POLYVAL_POWERS + 3) };
    const uint8_t one[16] = {1}, product[16] = {1, [14] = 0x04, 0x92};
    gm_polyval hash[2];
    gm_zuc zuc;

    gm_polyval_set_key(&hash[0], backend->polyval, one);
    gm_polyval_reset(&hash[0]);
    gm_polyval_update(&hash[0], one, sizeof one);
    if (memcmp(hash[0].y, product, sizeof product) != 0)
        return false;

    gm_zuc_load(&zuc, GM_ZUC_128, ZEROS, ZEROS, 16, 0);
    gm_zuc_xor(&zuc, backend->zuc, buffer, NULL, LEN);
    for (size_t i = 0; i < 2; i++) {
        const gm_polyval_kernel *kernel = i ? &gm_polyval_portable : backend->polyval;

        gm_polyval_reset(&hash[i]);
        gm_polyval_set_key(&hash[i], kernel, buffer);
        gm_polyval_update(&hash[i], buffer, LEN);
        gm_ghash_set_key(&hash[i], kernel, buffer);
        gm_polyval_update(&hash[i], buffer, LEN);
    }
    return memcmp(hash[0].y, hash[1].y, sizeof hash[0].y) == 0;
}

const char *gm_selftest_zuc(const gm_backend *backend)
{
    static const uint32_t TAG_64[] = {0x130dc225, 0xe72240cc};
    static const uint32_t TAG_128[] = {0xdf1e8307, 0xb31cc62b, 0xeca1ac6f, 0x8190c22f};
    uint8_t buffer[GM_ZUC_MAX_LANES * GM_ZUC_LANE_STRIDE];

    if (!cipher_works(backend->zuc) || !mac_works(backend, TAG_64, sizeof TAG_64) ||
        !mac_works(backend, TAG_128, sizeof TAG_128))
        return "ZUC";
    for (size_t halved = 0; backend->zuc->run_lanes && halved < 2; halved++)
        if (!lanes_work(backend->zuc, backend->zuc->nlanes >> halved, buffer))
            return "ZUC's lanes";
    return polyval_works(backend, buffer) ? NULL : "POLYVAL";
}

/* The MACs on a lone stream, with the message in pieces. */
#include "zuc/zuc_mac.h"

enum { CHUNK_LEN = 2048, MAX_MASK_LEN = 16 };

void gm_zuc_mac_start(gm_zuc_mac *mac, const gm_backend *backend, gm_zuc_algorithm algorithm, size_t tag_len)
{
    mac->kernel = backend->zuc;
    mac->by_windows = algorithm != GM_ZUC_NIA6;
    mac->tag_len = tag_len;
    if (mac->by_windows) {
        gm_zuc_windows_init(&mac->windows, algorithm, tag_len);
        mac->nahead = mac->npending_bits = 0;
    } else {
        gm_zuc_auth_start_from(&mac->auth, backend, &mac->zuc);
    }
}

/* Writes len bytes of keystream or more, from the next window on, and returns how many. There must be room for the mask
 * before them. */
static size_t fill(gm_zuc_mac *mac, uint8_t *keystream, size_t len)
{
    size_t mask_len = mac->windows.mask_len;

    if (mac->nahead == 0) {
        gm_zuc_xor(&mac->zuc, mac->kernel, keystream - mask_len, NULL, mask_len + len);
        gm_zuc_windows_mask(&mac->windows, keystream - mask_len);
        return len;
    }
    memcpy(keystream, mac->ahead, sizeof mac->ahead);
    if (len <= mac->nahead)
        return mac->nahead;
    gm_zuc_xor(&mac->zuc, mac->kernel, keystream + mac->nahead, NULL, len - mac->nahead);
    return len;
}

/* The keystream for the tail_nbits that follow is made in the same run, so that a packet needs only one. */
static void hash_blocks(gm_zuc_mac *mac, const uint8_t *blocks, size_t len, size_t tail_nbits)
{
    uint8_t buffer[MAX_MASK_LEN + CHUNK_LEN + sizeof mac->ahead], *keystream = buffer + MAX_MASK_LEN;
    size_t ahead_len = (size_t)gm_zuc_windows_len(&mac->windows, tail_nbits);

    ahead_len = ahead_len > mac->windows.lookahead ? ahead_len : mac->windows.lookahead;
    for (size_t at = 0; at < len; at += CHUNK_LEN) {
        size_t n = gm_min(len - at, CHUNK_LEN);

        memset(keystream + n, 0, sizeof mac->ahead);
        mac->nahead = fill(mac, keystream, n + ahead_len) - n;
        mac->kernel->hash(mac->windows.sum, mac->tag_len == 16, blocks + at, keystream, n);
        memcpy(mac->ahead, keystream + n, sizeof mac->ahead);
    }
    gm_wipe(buffer, MAX_MASK_LEN + gm_min(len, CHUNK_LEN) + sizeof mac->ahead);
}

void gm_zuc_mac_update(gm_zuc_mac *mac, const uint8_t *data, uint64_t nbits)
{
    if (!mac->by_windows) {
        gm_zuc_auth_aad(&mac->auth, data, nbits);
        return;
    }
    for (uint64_t n; nbits; data += n / 8, nbits -= n) {
        n = nbits - nbits % 128;
        if (n && !mac->npending_bits) {
            hash_blocks(mac, data, n / 8, nbits % 128);
            continue;
        }
        n = nbits < 128 - mac->npending_bits ? nbits : 128 - mac->npending_bits;
        memcpy(mac->pending + mac->npending_bits / 8, data, gm_bits_to_len(n));
        mac->npending_bits = (mac->npending_bits + n) % 128;
        if (!mac->npending_bits)
            hash_blocks(mac, mac->pending, sizeof mac->pending, 0);
    }
}

void gm_zuc_mac_tag(gm_zuc_mac *mac, uint8_t *tag)
{
    if (mac->by_windows) {
        uint8_t buffer[MAX_MASK_LEN + GM_ZUC_WINDOWS_TAIL_LEN] = {0}, *keystream = buffer + MAX_MASK_LEN;

        fill(mac, keystream, gm_zuc_windows_len(&mac->windows, mac->npending_bits));
        gm_zuc_windows_tag(&mac->windows, mac->kernel, mac->pending, mac->npending_bits, keystream, tag);
        gm_wipe(buffer, sizeof buffer);
    } else {
        gm_zuc_auth_tag(&mac->auth, tag, mac->tag_len);
    }
}

#include "packets.h"

#include "modes/modes.h"
#include "zuc/zuc_batch.h"
#include "zuc/zuc_mac.h"

typedef struct {
    gm_zuc_batch batch;
    const gm_packets *packets;
    const gm_backend *backend;
    gm_zuc_windows fresh_windows;
    union { /* for each lane */
        gm_zuc_windows windows[GM_ZUC_MAX_LANES];
        uint8_t auth_key[GM_ZUC_MAX_LANES][GM_ZUC_AUTH_KEY_LEN];
    } lanes;
} work;

static const gmaccel_packet *packet_of(const gm_zuc_batch *batch, size_t job)
{
    return gm_packet(((const work *)batch)->packets, job);
}

static void load(gm_zuc_batch *batch, size_t job, gm_zuc *zuc)
{
    const gm_packets *packets = ((work *)batch)->packets;
    const gmaccel_packet *p = gm_packet(packets, job);

    gm_zuc_load(zuc, packets->algorithm, p->key, p->iv, p->iv_len, packets->tag_len);
}

static uint64_t cipher_length(const gm_zuc_batch *batch, size_t job)
{
    return gm_bits_to_len(packet_of(batch, job)->nbits);
}

/* The message's keystream starts `skip` bytes into the job's, and the piece reaches past that. */
GM_INLINE void crypt_piece(const work *w, const gm_zuc_piece *piece, size_t skip)
{
    const gmaccel_packet *p = gm_packet(w->packets, piece->job);
    size_t unused = piece->offset < skip ? skip - (size_t)piece->offset : 0;
    size_t at = (size_t)piece->offset + unused - skip, len = piece->len - unused;

    w->backend->modes->xor_bytes(p->out + at, p->in + at, piece->keystream + unused, len);
    if (piece->last && p->nbits % 8)
        p->out[at + len - 1] &= gm_last_byte_mask(p->nbits);
}

static void cipher_take(gm_zuc_batch *batch, const gm_zuc_piece *piece)
{
    crypt_piece((work *)batch, piece, 0);
}

static uint64_t windows_length(const gm_zuc_batch *batch, size_t job)
{
    const gm_zuc_windows *windows = &((const work *)batch)->fresh_windows;

    return windows->mask_len + gm_zuc_windows_len(windows, packet_of(batch, job)->nbits);
}

/* The whole blocks of the message that so much keystream covers. The rest waits, within reach of the history. */
static size_t covered_len(const gm_zuc_windows *windows, const gmaccel_packet *p, uint64_t keystream_len)
{
    size_t lag = windows->mask_len + windows->lookahead;

    return keystream_len < lag ? 0 : gm_min((size_t)keystream_len - lag, (size_t)(p->nbits / 8)) & ~(size_t)15;
}

static void windows_take(gm_zuc_batch *batch, const gm_zuc_piece *piece)
{
    work *w = (work *)batch;
    const gmaccel_packet *p = gm_packet(w->packets, piece->job);
    gm_zuc_windows *windows = &w->lanes.windows[piece->lane];

    if (piece->offset == 0) {
        *windows = w->fresh_windows;
        gm_zuc_windows_mask(windows, piece->keystream);
    }
    if (piece->last)
        memset(piece->keystream + piece->len, 0, GM_ZUC_WINDOWS_TAIL_LEN);

    size_t from = covered_len(windows, p, piece->offset);
    size_t to = piece->last ? (size_t)(p->nbits / 128 * 16) : covered_len(windows, p, piece->offset + piece->len);
    const uint8_t *keystream = piece->keystream + (ptrdiff_t)(windows->mask_len + from - piece->offset);

    if (from < to)
        w->backend->zuc->hash(windows->sum, windows->tag_len == 16, p->in + from, keystream, to - from);
    if (piece->last)
        gm_zuc_windows_tag(windows, w->backend->zuc, p->nbits % 128 ? p->in + to : NULL, p->nbits % 128,
                           keystream + (to - from), p->out);
}

static uint64_t auth_length(const gm_zuc_batch *batch, size_t job)
{
    return GM_ZUC_AUTH_KEY_LEN + (((const work *)batch)->packets->aead ? cipher_length(batch, job) : 0);
}

/* Keeps the hash's key, and returns true, if this piece completes it. */
static bool keep_auth_key(work *w, const gm_zuc_piece *piece)
{
    if (piece->offset >= GM_ZUC_AUTH_KEY_LEN || piece->offset + piece->len < GM_ZUC_AUTH_KEY_LEN)
        return false;
    memcpy(w->lanes.auth_key[piece->lane], piece->keystream - piece->offset, GM_ZUC_AUTH_KEY_LEN);
    return true;
}

static void auth_tag(const work *w, size_t lane, const uint8_t *aad, uint64_t aad_nbits, const uint8_t *ciphertext,
                     uint64_t nbits, uint8_t *tag)
{
    gm_zuc_auth auth;

    gm_zuc_auth_start(&auth, w->backend->polyval, w->lanes.auth_key[lane]);
    gm_zuc_auth_aad(&auth, aad, aad_nbits);
    gm_zuc_auth_text(&auth, ciphertext, nbits);
    gm_zuc_auth_tag(&auth, tag, w->packets->tag_len);
    gm_wipe(&auth, sizeof auth);
}

static void nia6_take(gm_zuc_batch *batch, const gm_zuc_piece *piece)
{
    const gmaccel_packet *p = packet_of(batch, piece->job);

    if (keep_auth_key((work *)batch, piece))
        auth_tag((work *)batch, piece->lane, p->in, p->nbits, NULL, 0, p->out);
}

/* Opening checks the tag as soon as it has the key, and so before it writes anything. */
static void nca6_take(gm_zuc_batch *batch, const gm_zuc_piece *piece)
{
    work *w = (work *)batch;
    gmaccel_aead_packet *p = &w->packets->aead[piece->job];
    bool opening = w->packets->opening;

    if (keep_auth_key(w, piece) && opening) {
        uint8_t tag[GM_ZUC_MAX_TAG_LEN];

        auth_tag(w, piece->lane, p->aad, p->aad_nbits, p->packet.in, p->packet.nbits, tag);
        p->authentic = gm_equal(tag, p->tag, w->packets->tag_len);
        gm_wipe(tag, sizeof tag);
    }
    if (piece->offset + piece->len > GM_ZUC_AUTH_KEY_LEN && (!opening || p->authentic))
        crypt_piece(w, piece, GM_ZUC_AUTH_KEY_LEN);
    if (piece->last && !opening)
        auth_tag(w, piece->lane, p->aad, p->aad_nbits, p->packet.out, p->packet.nbits, p->tag);
}

void gm_packets_run(const gm_packets *packets, const gm_backend *backend)
{
    work w;

    w.batch = (gm_zuc_batch){packets->count, cipher_length, load, cipher_take, NULL};
    w.packets = packets;
    w.backend = backend;
    if (packets->algorithm == GM_ZUC_NIA6 || packets->algorithm == GM_ZUC_NCA6) {
        w.batch.length = auth_length;
        w.batch.take = packets->aead ? nca6_take : nia6_take;
    } else if (packets->tag_len) {
        w.batch.length = windows_length;
        w.batch.take = windows_take;
        gm_zuc_windows_init(&w.fresh_windows, packets->algorithm, packets->tag_len);
    }
    gm_zuc_run_batch(&w.batch, backend);
    if (packets->tag_len)
        gm_wipe(&w.lanes, sizeof w.lanes);
}

/*
 * Authentication by ZUC. There are two constructions:
 *
 * The window MACs, 128-EIA3 and ZUC-256's, sum a window of keystream for each set bit of the message.
 * 256-NIA6 and 256-NCA6 take three blocks of keystream, and POLYVAL does the rest.
 *
 * Lengths here are bits. Only the last piece of a string may have spare bits, and they are ignored.
 */
#ifndef GM_ZUC_MAC_H
#define GM_ZUC_MAC_H

#include "polyval/polyval.h"
#include "zuc/zuc.h"

/* A window MAC in progress. It is told the keystream, so it serves a lone stream and a lane alike. */
typedef struct gm_zuc_windows {
    uint64_t sum[2];
    size_t tag_len;
    size_t mask_len;  /* the keystream before the first window: ZUC-256 starts the sum with it, and EIA3 has none */
    size_t lookahead; /* how far the keystream must reach beyond the message for the kernel's hash() */
} gm_zuc_windows;

/* gm_zuc_windows_tag() reads this much keystream. What it does not need may hold anything that is initialised. */
enum { GM_ZUC_WINDOWS_TAIL_LEN = 32 };

void gm_zuc_windows_init(gm_zuc_windows *windows, gm_zuc_algorithm algorithm, size_t tag_len);

/* Takes the first mask_len bytes of keystream. */
void gm_zuc_windows_mask(gm_zuc_windows *windows, const uint8_t *keystream);

/* The keystream that nbits of message need, from their first window on. EIA3's mask is the last word of it. */
GM_INLINE uint64_t gm_zuc_windows_len(const gm_zuc_windows *windows, uint64_t nbits)
{
    return 4 * (nbits / 32 + (nbits % 32 != 0)) + windows->tag_len + (windows->mask_len ? 0 : 4);
}

/* Ends the message with a tail of fewer than 128 bits, given the keystream from the tail's first window on. */
void gm_zuc_windows_tag(gm_zuc_windows *windows, const gm_zuc_kernel *kernel, const uint8_t *tail, size_t nbits,
                        const uint8_t *keystream, uint8_t *tag);

/* The hash of NIA6 and NCA6. */
enum { GM_ZUC_AUTH_KEY_LEN = 48 };

typedef struct gm_zuc_auth {
    gm_polyval hash;
    uint8_t q[16], p[16];
    uint64_t aad_nbits, text_nbits;
} gm_zuc_auth;

/* A message is a start, associated data and then ciphertext in any pieces, and the tag. */
void gm_zuc_auth_start(gm_zuc_auth *auth, const gm_polyval_kernel *kernel, const uint8_t *keystream);
void gm_zuc_auth_aad(gm_zuc_auth *auth, const uint8_t *aad, uint64_t nbits);
void gm_zuc_auth_text(gm_zuc_auth *auth, const uint8_t *ciphertext, uint64_t nbits);
void gm_zuc_auth_tag(gm_zuc_auth *auth, uint8_t *tag, size_t tag_len);

/* gm_zuc_auth_start() on the first bytes of a lone stream. */
void gm_zuc_auth_start_from(gm_zuc_auth *auth, const gm_backend *backend, gm_zuc *zuc);

/* Any of the three MACs, on a message that comes in pieces. */
typedef struct gm_zuc_mac {
    const gm_zuc_kernel *kernel;
    gm_zuc zuc;
    bool by_windows;
    size_t tag_len;
    union {
        gm_zuc_auth auth;
        struct {
            gm_zuc_windows windows;
            uint8_t ahead[GM_ZUC_WINDOWS_TAIL_LEN]; /* keystream from the pending bits' first window on */
            uint8_t pending[16];
            size_t nahead, npending_bits;
        };
    };
} gm_zuc_mac;

/* Starts a message on mac->zuc, which the caller has just loaded. */
void gm_zuc_mac_start(gm_zuc_mac *mac, const gm_backend *backend, gm_zuc_algorithm algorithm, size_t tag_len);
void gm_zuc_mac_update(gm_zuc_mac *mac, const uint8_t *data, uint64_t nbits);
void gm_zuc_mac_tag(gm_zuc_mac *mac, uint8_t *tag);

#endif

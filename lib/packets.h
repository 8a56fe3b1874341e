/* What the library does with each packet's keystream. */
#ifndef GM_PACKETS_H
#define GM_PACKETS_H

#pragma GCC visibility push(default)
#include "gmaccel.h"
#pragma GCC visibility pop

#include "zuc/zuc.h"

/* One call's work. It has either plain packets or AEAD packets. */
typedef struct gm_packets {
    gm_zuc_algorithm algorithm;
    size_t tag_len, count;
    const gmaccel_packet *plain;
    gmaccel_aead_packet *aead;
    bool opening;
} gm_packets;

GM_INLINE const gmaccel_packet *gm_packet(const gm_packets *packets, size_t i)
{
    return packets->aead ? &packets->aead[i].packet : &packets->plain[i];
}

/* The packets must have been checked. */
void gm_packets_run(const gm_packets *packets, const gm_backend *backend);

#endif

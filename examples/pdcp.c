/* Protects a burst of 5G PDCP data packets with libgmaccel: one call for all their MACs, one to encrypt them all. */
#include <gmaccel.h>
#include <stdio.h>
#include <string.h>

enum { BURST = 4, HEADER = 2, MAX_PAYLOAD = 1500, MAC_I = 4, BEARER = 3, DOWNLINK = 1 };

typedef struct pdu {
    size_t payload_len;
    uint32_t count;
    uint8_t bytes[HEADER + MAX_PAYLOAD + MAC_I];
} pdu;

/* Two keys, always: on the uplink both algorithms would draw the same keystream from one. */
static const uint8_t integrity_key[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
static const uint8_t cipher_key[16] = {17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};

/* MAC-I covers the header and the payload, and follows them. Then the payload and MAC-I are encrypted in place. */
static gmaccel_status protect(pdu burst[BURST])
{
    uint8_t ivs[BURST][5];
    gmaccel_packet macs[BURST], ciphers[BURST];

    for (size_t i = 0; i < BURST; i++) {
        gmaccel_status status = gmaccel_iv_128(ivs[i], burst[i].count, BEARER, DOWNLINK);
        if (status != GMACCEL_OK)
            return status;
        uint8_t *header = burst[i].bytes, *payload = header + HEADER;
        size_t len = burst[i].payload_len;
        /* The key and the IV with their lengths, then input, output, and the length in bits. */
        macs[i] = (gmaccel_packet){integrity_key, 16, ivs[i], 5, header, payload + len, 8 * (HEADER + len)};
        ciphers[i] = (gmaccel_packet){cipher_key, 16, ivs[i], 5, payload, payload, 8 * (len + MAC_I)};
    }
    gmaccel_status status = gmaccel_zuc(GMACCEL_128_EIA3, MAC_I, macs, BURST, NULL);
    return status != GMACCEL_OK ? status : gmaccel_zuc(GMACCEL_128_EEA3, 0, ciphers, BURST, NULL);
}

int main(void)
{
    pdu burst[BURST];
    for (uint32_t i = 0; i < BURST; i++) {
        uint32_t count = 1000 + i;
        /* The header is the "data" bit and a 12-bit sequence number. */
        burst[i] = (pdu){5 + 7 * i, count, {(uint8_t)(0x80 | (count >> 8 & 0x0f)), (uint8_t)count}};
        memset(burst[i].bytes + HEADER, 'a', burst[i].payload_len);
    }

    gmaccel_status status = protect(burst);
    if (status != GMACCEL_OK) {
        fprintf(stderr, "libgmaccel returned %d\n", status);
        return 1;
    }
    for (size_t i = 0; i < BURST; i++) {
        for (size_t j = 0; j < HEADER + burst[i].payload_len + MAC_I; j++)
            printf("%02x", burst[i].bytes[j]);
        putchar('\n');
    }
    return 0;
}

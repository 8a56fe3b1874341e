/*
 * libgmaccel: ZUC on many packets at once.
 *
 * Each call takes an array of independent packets, runs them side by side in the lanes of the CPU's vector registers,
 * and returns when all are done. There is no set-up call and no allocation, and any thread may call at any time.
 *
 * Every packet is checked before anything is written. If one is bad the call returns the reason, stores that packet's
 * index in *bad_index (which may be NULL), and writes nothing else. An error that is no packet's stores `count`.
 *
 * A packet's `out` may be its own `in`. It must not otherwise overlap anything that the call reads or writes.
 * Never use one key and IV for two packets, nor one key for both 128-EEA3 and 128-EIA3.
 */
#ifndef GMACCEL_H
#define GMACCEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gmaccel_algorithm {
    /*                           key  IV           tag (bytes) */
    GMACCEL_ZUC_128 = 1,     /*  16   16                       */
    GMACCEL_128_EEA3 = 2,    /*  16   5                        */
    GMACCEL_128_EIA3 = 3,    /*  16   5 or 16      4           */
    GMACCEL_ZUC_256 = 4,     /*  32   23, 25, 16               The 2018 cipher. A 16-byte IV ends in 7 zeros. */
    GMACCEL_ZUC_256_MAC = 5, /*  32   23, 25, 16   4, 8 or 16  */
    GMACCEL_256_NEA6 = 6,    /*  32   16                       */
    GMACCEL_256_NIA6 = 7,    /*  32   16           4 to 16     */
    GMACCEL_256_NCA6 = 8     /*  32   16 or 12     4 to 16     Through gmaccel_zuc_aead() only. */
} gmaccel_algorithm;

typedef enum gmaccel_status {
    GMACCEL_OK = 0,
    GMACCEL_BAD_ARGUMENT = 1,    /* not an algorithm of this call, a NULL array, or an IV field out of range */
    GMACCEL_BAD_TAG_LEN = 2,     /* not one that the algorithm has */
    GMACCEL_BAD_KEY = 3,         /* NULL, or of the wrong length */
    GMACCEL_BAD_IV = 4,          /* NULL, of the wrong length, or with a value that the algorithm forbids */
    GMACCEL_BAD_BUFFER = 5,      /* NULL where bytes are needed, longer than memory, or `out` partly over `in` */
    GMACCEL_NOT_AUTHENTIC = 6,   /* see gmaccel_zuc_aead() */
    GMACCEL_SELF_TEST_FAILED = 7 /* this CPU gives wrong answers: GMACCEL_BACKEND can choose another back end */
} gmaccel_status;

/* Bit 0 of a message is the most significant bit of its first byte. nbits bits occupy (nbits + 7) / 8 bytes; the spare
 * bits of the last are ignored in an input and cleared in an output. A buffer of no bytes may be NULL. */
typedef struct gmaccel_packet {
    const uint8_t *key;
    size_t key_len;
    const uint8_t *iv;
    size_t iv_len;
    const uint8_t *in;
    uint8_t *out; /* a cipher's output, as long as its input, or a MAC's tag */
    uint64_t nbits;
} gmaccel_packet;

/* Encrypts or decrypts, with a tag_len of 0, or computes tags of tag_len bytes. Compare a received tag in constant
 * time. */
gmaccel_status gmaccel_zuc(gmaccel_algorithm algorithm, size_t tag_len, const gmaccel_packet *packets, size_t count,
                           size_t *bad_index);

typedef struct gmaccel_aead_packet {
    gmaccel_packet packet;
    const uint8_t *aad;
    uint64_t aad_nbits;
    uint8_t *tag;  /* written by sealing, read by opening */
    int authentic; /* set by opening: 1 if the tag was right, else 0 */
} gmaccel_aead_packet;

typedef enum gmaccel_aead_operation { GMACCEL_SEAL = 1, GMACCEL_OPEN = 2 } gmaccel_aead_operation;

/* Encrypts and authenticates, or checks and decrypts. Opening leaves the `out` of a packet with a wrong tag untouched
 * and goes on with the others; it then returns GMACCEL_NOT_AUTHENTIC, with the lowest such index in *bad_index. */
gmaccel_status gmaccel_zuc_aead(gmaccel_algorithm algorithm, gmaccel_aead_operation operation, size_t tag_len,
                                gmaccel_aead_packet *packets, size_t count, size_t *bad_index);

/* The IV of 128-EEA3 and 128-EIA3. bearer is 0 to 31 and direction 0 or 1. */
gmaccel_status gmaccel_iv_128(uint8_t iv[5], uint32_t count, unsigned bearer, unsigned direction);

/* The IV of 256-NEA6, 256-NIA6 and 256-NCA6. extra_iv is 6 bytes, or NULL for zeros. Byte 0 is left zero, for which
 * the calls above substitute the code of their tag length. */
gmaccel_status gmaccel_iv_256(uint8_t iv[16], uint32_t count, unsigned bearer, unsigned direction,
                              const uint8_t *extra_iv);

/* The back end whose ZUC code is in use, as the provider's `zuc=` names it. It is chosen at the first call, and the
 * environment variable GMACCEL_BACKEND caps it as it does the provider's; an unknown name caps nothing. Only "portable"
 * is not constant-time. */
const char *gmaccel_backend(void);

#ifdef __cplusplus
}
#endif

#endif

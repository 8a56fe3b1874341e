/*
 * ZUC by the best combination in Zhang et al., "Fast Software Implementation of ZUC Algorithm": everything inlined and
 * unrolled, the delayed reduction of Avanzi and Brumley, and S0 and S1 merged into one table of 128 KB. Sixteen steps
 * bring the cells back to their places, so none is moved.
 */
#include "baselines.h"
#include "zuc/zuc_sbox.h"

#define BYTE(s) 0x##s,

enum { P = 0x7fffffff };

static const uint8_t S0[256] = {ZUC_S0(BYTE)}, S1[256] = {ZUC_S1(BYTE)};
static const uint16_t D[16] = {0x44d7, 0x26bc, 0x626b, 0x135e, 0x5789, 0x35e2, 0x7135, 0x09af,
                               0x4d78, 0x2f13, 0x6bc4, 0x1af1, 0x5e26, 0x3c4d, 0x789a, 0x47ac};
static uint16_t merged[1 << 16];

/* Each packet is one call of run(). */
typedef struct {
    const uint8_t *key, *iv;
} packet;

typedef struct {
    uint32_t s[16], r1, r2;
} generator;

GM_INLINE uint32_t substitute(uint32_t x)
{
    return (uint32_t)merged[x >> 16] << 16 | merged[x & 0xffff];
}

/* Cell 0 is at s[first % 16]. */
GM_INLINE uint32_t step(generator *g, size_t first, bool mixing)
{
    uint32_t s[16], w, w1, w2, u, v;
    uint64_t sum;

    GM_UNROLLED (i, 16)
        s[i] = g->s[(first + i) % 16];
    w = ((s[15] >> 15 << 16 | (s[14] & 0xffff)) ^ g->r1) + g->r2;
    w1 = g->r1 + (s[11] << 16 | s[9] >> 15);
    w2 = g->r2 ^ (s[7] << 16 | s[5] >> 15);
    u = w1 << 16 | w2 >> 16;
    v = w2 << 16 | w1 >> 16;
    g->r1 =
        substitute(gm_pin32(u ^ gm_rotl32(u, 2) ^ gm_rotl32(u, 10)) ^ gm_pin32(gm_rotl32(u, 18) ^ gm_rotl32(u, 24)));
    g->r2 =
        substitute(gm_pin32(v ^ gm_rotl32(v, 8) ^ gm_rotl32(v, 14)) ^ gm_pin32(gm_rotl32(v, 22) ^ gm_rotl32(v, 30)));

    sum = 257 * (uint64_t)s[0] + ((uint64_t)s[4] << 20) + ((uint64_t)s[10] << 21) + ((uint64_t)s[13] << 17) +
          ((uint64_t)s[15] << 15) + (mixing ? w >> 1 : 0);
    sum = (sum & P) + (sum >> 31);
    g->s[first % 16] = (uint32_t)((sum & P) + (sum >> 31));
    return w ^ (s[2] << 16 | s[0] >> 15);
}

static void run(void *state, uint8_t *out, const uint8_t *in, size_t len)
{
    const packet *p = state;
    generator g = {.r1 = 0, .r2 = 0};

    for (size_t i = 0; i < 16; i++)
        g.s[i] = (uint32_t)p->key[i] << 23 | (uint32_t)D[i] << 8 | p->iv[i];
    for (size_t pass = 0; pass < 2; pass++)
        GM_UNROLLED (i, 16)
            step(&g, i, true);
    step(&g, 0, false);
    for (size_t at = 0; at < len; at += 64)
        GM_UNROLLED (quarter, 4)
            if (at + 16 * quarter < len)
                GM_UNROLLED (j, 4) {
                    size_t i = 4 * quarter + j;

                    gm_store_be32(out + at + 4 * i, gm_load_be32(in + at + 4 * i) ^ step(&g, i + 1, false));
                }
}

static void set_key(void *state, const uint8_t *key, size_t key_len, size_t block_len)
{
    (void)key_len;
    (void)block_len;
    for (size_t i = 0; i < GM_COUNT(merged); i++)
        merged[i] = (uint16_t)(S0[i >> 8] << 8 | S1[i & 255]);
    ((packet *)state)->key = key;
}

static void set_iv(void *state, const uint8_t *iv)
{
    ((packet *)state)->iv = iv;
}

const baseline baseline_merged_sbox = {sizeof(packet), 16, set_key, set_iv, run};

/* uBlock's key schedule, for the baselines. It is never timed. */
#include "baselines.h"
#include "ublock/ublock.h"

size_t baseline_ublock_keys(uint8_t rk[][64], const uint8_t *key, size_t key_len, size_t block_len)
{
    const uint8_t *pk = UBLOCK_PK[(key_len == 32) + (block_len == 32)];
    size_t rounds = key_len == 16 ? 16 : 24, quarter = key_len / 2;

    for (size_t i = 0; i < key_len; i++) {
        rk[0][2 * i] = key[i] >> 4;
        rk[0][2 * i + 1] = key[i] & 15;
    }
    for (size_t r = 0; r < rounds; r++)
        for (size_t j = 0; j < quarter; j++) {
            const uint8_t *k = rk[r];
            uint8_t a = k[pk[j]], b = k[quarter == 8 ? pk[8 + j] : 16 + (j ^ 8)];
            uint32_t rc = j < 8 ? UBLOCK_RC[r] >> (28 - 4 * j) & 15 : 0;

            rk[r + 1][j] = k[2 * quarter + j] ^ UBLOCK_S[UBLOCK_ENCRYPT][a ^ rc];
            rk[r + 1][quarter + j] = k[3 * quarter + j] ^ UBLOCK_T[b];
            rk[r + 1][2 * quarter + j] = b;
            rk[r + 1][3 * quarter + j] = a;
        }
    return rounds;
}

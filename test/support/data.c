#include "data.h"

#include <stdlib.h>
#include <string.h>

#include <openssl/crypto.h>

#include "check.h"

static uint64_t ndrawn;

/* SplitMix64, of Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators". */
uint64_t random_u64(void)
{
    static uint64_t seed;

    if (ndrawn == 0) {
        const char *setting = getenv("GMACCEL_TEST_SEED");

        seed = setting ? strtoull(setting, NULL, 0) : 0;
    }
    uint64_t x = seed + ++ndrawn * 0x9e3779b97f4a7c15;

    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

size_t random_below(size_t limit)
{
    return (size_t)(random_u64() % limit);
}

void random_bytes(uint8_t *out, size_t len)
{
    uint64_t word = 0;

    for (size_t i = 0; i < len; i++) {
        word = i % 8 ? word >> 8 : random_u64();
        out[i] = (uint8_t)word;
    }
}

void random_restart(void)
{
    ndrawn = 0;
}

size_t from_hex(uint8_t *out, size_t capacity, const char *hex)
{
    size_t len = 0;

    check(OPENSSL_hexstr2buf_ex(out, capacity, &len, hex, '\0'));
    return len;
}

bool all_bytes_are(const uint8_t *bytes, size_t len, uint8_t value)
{
    return len == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, len - 1) == 0);
}

bool sampling(void)
{
    const char *setting = getenv("GMACCEL_TEST_SAMPLE");

    return setting && strcmp(setting, "1") == 0;
}

bool sweep_takes(size_t i, size_t edge)
{
    return !sampling() || (i + 1) % edge <= 2 || random_below(100) == 0;
}

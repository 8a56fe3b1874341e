/* Test data: seeded random bytes, hexadecimal, hashes, and the sampling of sweeps. */
#ifndef TEST_DATA_H
#define TEST_DATA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One sequence for the process, not for use by several threads. GMACCEL_TEST_SEED chooses another. */
uint64_t random_u64(void);
size_t random_below(size_t limit);
void random_bytes(uint8_t *out, size_t len);

/* Goes back to the start of the sequence, so that a test sees the same data whichever tests ran before it. */
void random_restart(void);

/* Returns the number of bytes. Fails the test if the text is not hexadecimal or does not fit. */
size_t from_hex(uint8_t *out, size_t capacity, const char *hex);

bool all_bytes_are(const uint8_t *bytes, size_t len, uint8_t value);

/* Continues an FNV-1a hash. It is inline for the fuzzer, which does not link these helpers. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t len)
{
    for (size_t i = 0; i < len; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    return hash;
}

/* Whether GMACCEL_TEST_SAMPLE=1 asks for less work, as under an emulator or a sanitizer. */
bool sampling(void);

/* Whether a sweep runs its case i: always, unless sampling, which keeps the cases next to a multiple of `edge` and one
 * in a hundred of the others. */
bool sweep_takes(size_t i, size_t edge);

#endif

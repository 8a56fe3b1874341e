/* Test data: seeded random bytes, hexadecimal, and the sampling of sweeps. */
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

/* Whether GMACCEL_TEST_SAMPLE=1 asks for less work, as under an emulator or a sanitizer. */
bool sampling(void);

/* Whether a sweep runs its case i: always, unless sampling, which keeps the cases next to a multiple of `edge` and one
 * in a hundred of the others. */
bool sweep_takes(size_t i, size_t edge);

#endif

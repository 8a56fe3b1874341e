#include "modes/modes.h"
#include "modes/tweak.h"

static void counters(uint8_t *out, const uint8_t *first, size_t block_len, size_t len)
{
    uint32_t low = gm_load_be32(first + block_len - 4);

    for (size_t at = 0; at < len; at += block_len) {
        gm_copy_block(out + at, first, block_len);
        gm_store_be32(out + at + block_len - 4, low);
        low = gm_pin32(low + 1); /* or the compiler might test the secret counter to end the loop */
    }
}

const gm_mode_kernel gm_modes_portable = {gm_xor, counters, gm_list_tweaks};

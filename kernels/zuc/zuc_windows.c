/* How the window MACs start and end. */
#include "zuc/zuc_mac.h"

void gm_zuc_windows_init(gm_zuc_windows *windows, gm_zuc_algorithm algorithm, size_t tag_len)
{
    *windows = (gm_zuc_windows){{0}, tag_len, algorithm == GM_ZUC_EIA3 ? 0 : tag_len, tag_len == 16 ? 16 : 8};
}

/* Adds the tag's worth of keystream that starts at a byte. */
static void add_aligned(gm_zuc_windows *windows, const uint8_t *keystream, size_t len)
{
    for (size_t i = 0; i < len / 4; i++)
        windows->sum[i / 2] ^= (uint64_t)gm_load_be32(keystream + 4 * i) << (i % 2 ? 0 : 32);
}

void gm_zuc_windows_mask(gm_zuc_windows *windows, const uint8_t *keystream)
{
    add_aligned(windows, keystream, windows->mask_len);
}

void gm_zuc_windows_tag(gm_zuc_windows *windows, const gm_zuc_kernel *kernel, const uint8_t *tail, size_t nbits,
                        const uint8_t *keystream, uint8_t *tag)
{
    if (nbits) { /* the window at the message's end is added as if for one more set bit */
        uint8_t block[16] = {0};

        memcpy(block, tail, gm_bits_to_len(nbits));
        block[nbits / 8] = (uint8_t)((block[nbits / 8] & gm_last_byte_mask(nbits)) | 0x80 >> nbits % 8);
        kernel->hash(windows->sum, windows->tag_len == 16, block, keystream, sizeof block);
    } else {
        add_aligned(windows, keystream, windows->tag_len);
    }
    if (!windows->mask_len)
        add_aligned(windows, keystream + gm_zuc_windows_len(windows, nbits) - 4, 4);
    for (size_t i = 0; i < windows->tag_len / 4; i++)
        gm_store_be32(tag + 4 * i, (uint32_t)(windows->sum[i / 2] >> (i % 2 ? 0 : 32)));
}

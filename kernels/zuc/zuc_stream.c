/* From a kernel's whole words to any number of bytes. */
#include "zuc/zuc.h"

/* Goes on from byte `at` with spare keystream, and returns where that or the message ended. */
static size_t use_spare(gm_zuc *zuc, uint8_t *out, const uint8_t *in, size_t at, size_t len)
{
    for (; at < len && zuc->nspare; at++)
        out[at] = (in ? in[at] : 0) ^ zuc->spare[sizeof zuc->spare - zuc->nspare--];
    return at;
}

void gm_zuc_xor(gm_zuc *zuc, const gm_zuc_kernel *kernel, uint8_t *out, const uint8_t *in, size_t len)
{
    size_t at = use_spare(zuc, out, in, 0, len), odd_len = (len - at) % 4;

    if (at == len)
        return;
    kernel->run(&zuc->state, zuc->nmix, out + at, in ? in + at : NULL, (len - at) / 4,
                odd_len ? zuc->spare + sizeof zuc->spare - 4 : NULL);
    zuc->nmix = 0;
    zuc->nspare = odd_len ? 4 : 0;
    use_spare(zuc, out, in, len - odd_len, len);
}

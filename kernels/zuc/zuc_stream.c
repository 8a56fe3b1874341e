/* From a kernel's whole words to any number of bytes. */
#include "zuc/zuc.h"

static void run(gm_zuc *zuc, const gm_zuc_kernel *kernel, uint8_t *out, const uint8_t *in, size_t nwords)
{
    kernel->run(&zuc->state, zuc->nmix, out, in, nwords);
    zuc->nmix = 0;
}

void gm_zuc_xor(gm_zuc *zuc, const gm_zuc_kernel *kernel, uint8_t *out, const uint8_t *in, size_t len)
{
    uint8_t *spare_end = zuc->spare + sizeof zuc->spare;

    for (size_t at = 0; at < len;) {
        size_t nwords = (len - at) / 4;

        if (zuc->nspare) {
            out[at] = (in ? in[at] : 0) ^ *(spare_end - zuc->nspare--);
            at++;
        } else if (nwords) {
            run(zuc, kernel, out + at, in ? in + at : NULL, nwords);
            at += 4 * nwords;
        } else {
            run(zuc, kernel, spare_end - 4, NULL, 1);
            zuc->nspare = 4;
        }
    }
}

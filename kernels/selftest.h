/* Known-answer tests of a back end, quick enough to run at every load. They call every path of every kernel. */
#ifndef GM_SELFTEST_H
#define GM_SELFTEST_H

#include "backend.h"

/* Each returns the name of what gave a wrong answer, or NULL. */
const char *gm_selftest_blocks(const gm_backend *backend); /* SM4, uBlock and the modes */
const char *gm_selftest_zuc(const gm_backend *backend);    /* ZUC and POLYVAL */

#endif

/* The algorithms that the provider offers. */
#ifndef GM_ALGORITHMS_H
#define GM_ALGORITHMS_H

#include "core.h"

#define GM_FUNCTION(id, function)      \
    {                                  \
        id, (void (*)(void))(function) \
    }

/* NULL for an operation that has none. */
const OSSL_ALGORITHM *gm_algorithms(int operation, bool with_sm4);

#endif

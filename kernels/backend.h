/* The back ends, and the choice among them. */
#ifndef GM_BACKEND_H
#define GM_BACKEND_H

#include "bytes.h"

/* One kernel for each family. A family with no code of its own at this level has the kernel of the next one down. */
typedef struct gm_backend {
    const char *name;
    unsigned cpu_features;
    const struct gm_block_kernel *sm4;
    const struct gm_block_kernel *ublock;
    const struct gm_zuc_kernel *zuc;
    const struct gm_polyval_kernel *polyval;
    const struct gm_mode_kernel *modes;
} gm_backend;

/* This architecture's back ends, best first. The last is the portable one. */
extern const gm_backend gm_backends[];
extern const size_t gm_nbackends;

/* The names of every architecture's back ends. */
#define GM_BACKEND_NAMES "avx512, gfni, vaes, avx2, sm4e, neon, portable"

bool gm_backend_usable(const gm_backend *backend);

/* The best usable back end at or below the one that `cap` names, or NULL if it names none. A blank setting, or another
 * architecture's name, caps nothing. */
const gm_backend *gm_backend_select(const char *cap);

/* The cap that GMACCEL_BACKEND gives, or NULL if it is unset or blank, or if the program is setuid. */
const char *gm_backend_environment(void);

/* Whether a setting spells the lower-case `word`, letter case and surrounding spaces aside. NULL spells "". */
bool gm_setting_is(const char *setting, const char *word);

#endif

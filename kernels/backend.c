#include "backend.h"

#include <stdlib.h>

#include "cpu.h"
#include "modes/modes.h"
#include "polyval/polyval.h"
#include "sm4/sm4.h"
#include "ublock/ublock.h"
#include "zuc/zuc.h"

enum {
    NEEDS_AVX2 = GM_CPU_AVX2 | GM_CPU_AES,
    NEEDS_VAES = NEEDS_AVX2 | GM_CPU_VAES,
    NEEDS_GFNI = NEEDS_VAES | GM_CPU_GFNI,
    NEEDS_AVX512 = NEEDS_GFNI | GM_CPU_AVX512,
};

const gm_backend gm_backends[] = {
#if defined(__x86_64__)
    {"avx512", NEEDS_AVX512, &gm_sm4_avx512, &gm_ublock_avx512, &gm_zuc_avx512, &gm_polyval_avx512, &gm_modes_avx512},
    {"gfni", NEEDS_GFNI, &gm_sm4_gfni, &gm_ublock_avx2, &gm_zuc_gfni, &gm_polyval_vaes, &gm_modes_vaes},
    {"vaes", NEEDS_VAES, &gm_sm4_vaes, &gm_ublock_avx2, &gm_zuc_vaes, &gm_polyval_vaes, &gm_modes_vaes},
    {"avx2", NEEDS_AVX2, &gm_sm4_avx2, &gm_ublock_avx2, &gm_zuc_avx2, &gm_polyval_avx2, &gm_modes_avx2},
#elif defined(__aarch64__) && GM_LITTLE_ENDIAN
    {"sm4e", GM_CPU_AES | GM_CPU_SM4, &gm_sm4_sm4e, &gm_ublock_neon, &gm_zuc_neon, &gm_polyval_neon, &gm_modes_neon},
    {"neon", GM_CPU_AES, &gm_sm4_neon, &gm_ublock_neon, &gm_zuc_neon, &gm_polyval_neon, &gm_modes_neon},
#endif
    {"portable", 0, &gm_sm4_portable, &gm_ublock_portable, &gm_zuc_portable, &gm_polyval_portable, &gm_modes_portable},
};
const size_t gm_nbackends = GM_COUNT(gm_backends);

static const char SPACES[] = " \t\r\n";

/* Folds case itself: the C library's idea of it depends on the program's locale. */
static bool spells(const char *setting, const char *word, size_t word_len)
{
    setting = setting ? setting + strspn(setting, SPACES) : "";
    for (size_t i = 0; i < word_len; i++, setting++) {
        int letter = *setting >= 'A' && *setting <= 'Z' ? *setting - 'A' + 'a' : *setting;
        if (letter != word[i])
            return false;
    }
    return setting[strspn(setting, SPACES)] == '\0';
}

bool gm_setting_is(const char *setting, const char *word)
{
    return spells(setting, word, strlen(word));
}

static bool names_a_backend(const char *setting)
{
    for (const char *name = GM_BACKEND_NAMES; *name; name += strspn(name, ", ")) {
        size_t len = strcspn(name, ",");
        if (spells(setting, name, len))
            return true;
        name += len;
    }
    return false;
}

bool gm_backend_usable(const gm_backend *backend)
{
    return (backend->cpu_features & ~gm_cpu_features()) == 0;
}

const gm_backend *gm_backend_select(const char *cap)
{
    const gm_backend *best = gm_backends;
    unsigned missing = ~gm_cpu_features();

    if (!gm_setting_is(cap, "") && !names_a_backend(cap))
        return NULL;
    for (size_t i = 0; i < gm_nbackends; i++)
        if (gm_setting_is(cap, gm_backends[i].name))
            best = &gm_backends[i];
    while (best->cpu_features & missing)
        best++;
    return best;
}

const char *gm_backend_environment(void)
{
    const char *cap = secure_getenv("GMACCEL_BACKEND");

    return gm_setting_is(cap, "") ? NULL : cap;
}

/* AVX-512, with GFNI and ternary logic. */
#include "simd/avx512.h"
#include "simd/field_gfni.h"

#include "modes/modes_vector.h"
#include "polyval/polyval_vector.h"
#include "sm4/sm4_vector.h"
#include "ublock/ublock_vector.h"
#include "zuc/zuc_vector.h"

const gm_block_kernel gm_sm4_avx512 = SM4_ROW("avx512");
const gm_block_kernel gm_ublock_avx512 = UBLOCK_ROW("avx512");
const gm_zuc_kernel gm_zuc_avx512 = ZUC_ROW("avx512");
const gm_polyval_kernel gm_polyval_avx512 = POLYVAL_ROW;
const gm_mode_kernel gm_modes_avx512 = MODES_ROW;

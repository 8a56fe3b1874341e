/* AVX2, with the S-boxes of SM4 and ZUC by GFNI. */
#define GM_USE_VAES
#include "simd/avx2.h"
#include "simd/field_gfni.h"

#include "sm4/sm4_vector.h"
#include "zuc/zuc_vector.h"

const gm_block_kernel gm_sm4_gfni = SM4_ROW("gfni");
const gm_zuc_kernel gm_zuc_gfni = ZUC_ROW("gfni");

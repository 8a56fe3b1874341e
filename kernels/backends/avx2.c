/* AVX2, with AES and carry-less multiplication one lane at a time. */
#include "simd/avx2.h"
#include "simd/field_aes.h"

#include "modes/modes_vector.h"
#include "polyval/polyval_vector.h"
#include "sm4/sm4_vector.h"
#include "ublock/ublock_vector.h"
#include "zuc/zuc_vector.h"

const gm_block_kernel gm_sm4_avx2 = SM4_ROW("avx2");
const gm_block_kernel gm_ublock_avx2 = UBLOCK_ROW("avx2");
const gm_zuc_kernel gm_zuc_avx2 = ZUC_ROW("avx2");
const gm_polyval_kernel gm_polyval_avx2 = POLYVAL_ROW;
const gm_mode_kernel gm_modes_avx2 = MODES_ROW;

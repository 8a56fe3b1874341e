/* AVX2, with AES and carry-less multiplication on both lanes. uBlock has no use for either. */
#define GM_USE_VAES
#include "simd/avx2.h"
#include "simd/field_aes.h"

#include "modes/modes_vector.h"
#include "polyval/polyval_vector.h"
#include "sm4/sm4_vector.h"
#include "zuc/zuc_vector.h"

const gm_block_kernel gm_sm4_vaes = SM4_ROW("vaes");
const gm_zuc_kernel gm_zuc_vaes = ZUC_ROW("vaes");
const gm_polyval_kernel gm_polyval_vaes = POLYVAL_ROW;
const gm_mode_kernel gm_modes_vaes = MODES_ROW;

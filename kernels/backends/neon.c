/* NEON, with AESE and PMULL. */
#include "simd/neon.h"
#include "simd/field_aes.h"

#include "modes/modes_vector.h"
#include "polyval/polyval_vector.h"
#include "sm4/sm4_vector.h"
#include "ublock/ublock_vector.h"
#include "zuc/zuc_vector.h"

const gm_block_kernel gm_sm4_neon = SM4_ROW("neon");
const gm_block_kernel gm_ublock_neon = UBLOCK_ROW("neon");
const gm_zuc_kernel gm_zuc_neon = ZUC_ROW("neon");
const gm_polyval_kernel gm_polyval_neon = POLYVAL_ROW;
const gm_mode_kernel gm_modes_neon = MODES_ROW;

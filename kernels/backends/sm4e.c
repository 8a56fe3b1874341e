/* NEON, with SM4 by its own instructions. */
#include "simd/neon.h"

#include "sm4/sm4_arm.h"

const gm_block_kernel gm_sm4_sm4e = SM4_ROW("sm4e");

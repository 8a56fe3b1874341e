/* The SM4 block cipher of GB/T 32907-2016. */
#ifndef GM_SM4_H
#define GM_SM4_H

#include "block.h"

enum { GM_SM4_BLOCK_LEN = 16, GM_SM4_KEY_LEN = 16, GM_SM4_ROUNDS = 32 };

/* One key serves both directions. The round keys are in whatever form the kernel likes. */
typedef struct gm_sm4 {
    gm_block block;
    uint32_t rk[GM_SM4_ROUNDS];
    /* The vector kernels' copies, spread out for one block at a time and for byte slices. */
    uint8_t serial_rk[GM_SM4_ROUNDS][16];
    uint32_t sliced_rk[GM_SM4_ROUNDS][4];
} gm_sm4;

extern const gm_block_kernel gm_sm4_portable, gm_sm4_avx2, gm_sm4_vaes, gm_sm4_gfni, gm_sm4_avx512, gm_sm4_neon,
    gm_sm4_sm4e;

/* Binds the object to a back end. It then needs the kernel's set_key(). */
GM_INLINE void gm_sm4_init(gm_sm4 *sm4, const gm_backend *backend)
{
    sm4->block = (gm_block){backend->sm4, backend->modes, GM_SM4_BLOCK_LEN, GM_SM4_KEY_LEN, sizeof *sm4};
}

/* What follows is for the kernels. */

/* Round r uses round key r ^ order. */
enum { SM4_ENCRYPT = 0, SM4_DECRYPT = GM_SM4_ROUNDS - 1 };

typedef enum { SM4_CBC, SM4_CFB, SM4_OFB } sm4_feedback;

static const uint32_t SM4_FK[4] = {0xa3b1bac6, 0x56aa3350, 0x677d9197, 0xb27022dc};

/* Byte n of the constants CK[0], CK[1], ..., written big-endian, is 7n mod 256. */
enum { SM4_CK_STEP = 7 };

GM_INLINE uint32_t sm4_ck(unsigned round)
{
    uint32_t ck = 0;

    GM_UNROLLED (j, 4)
        ck = ck << 8 | (uint8_t)(SM4_CK_STEP * (4 * (size_t)round + j));
    return ck;
}

#endif

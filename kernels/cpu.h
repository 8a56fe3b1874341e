/* The instruction-set extensions that both the CPU and the operating system support. */
#ifndef GM_CPU_H
#define GM_CPU_H

enum {
    GM_CPU_AES = 1 << 0,    /* AES and carry-less multiplication on 128 bits, on either architecture */
    GM_CPU_AVX2 = 1 << 1,   /* x86-64 */
    GM_CPU_VAES = 1 << 2,   /* x86-64: VAES and VPCLMULQDQ */
    GM_CPU_GFNI = 1 << 3,   /* x86-64 */
    GM_CPU_AVX512 = 1 << 4, /* x86-64: F, BW and VL */
    GM_CPU_SM4 = 1 << 5,    /* AArch64 */
};

unsigned gm_cpu_features(void);

#endif

/* Stands in for kernels/cpu.c when the gfni and avx512 back ends are simulated. They then need only AVX2. */
#include "cpu.h"

unsigned gm_cpu_features(void)
{
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("aes") || !__builtin_cpu_supports("pclmul"))
        return 0;
    return GM_CPU_AES | GM_CPU_AVX2 | GM_CPU_VAES | GM_CPU_GFNI | GM_CPU_AVX512;
}

#include "cpu.h"

#include "bytes.h"

GM_INLINE bool has_all(unsigned long word, unsigned long bits)
{
    return (word & bits) == bits;
}

#if defined(__x86_64__)
#include <cpuid.h>

/* The register files that the operating system saves, as bits of XCR0. */
enum { XCR0_YMM = 0x06, XCR0_ZMM = 0xe6 };

unsigned gm_cpu_features(void)
{
    unsigned eax, ebx, ecx, edx, xcr0, features = 0;

    __cpuid(1, eax, ebx, ecx, edx);
    if (!has_all(ecx, bit_OSXSAVE | bit_AVX))
        return 0;
    __asm__ volatile("xgetbv" : "=a"(xcr0), "=d"(edx) : "c"(0));
    if (!has_all(xcr0, XCR0_YMM))
        return 0;
    if (has_all(ecx, bit_AES | bit_PCLMUL))
        features |= GM_CPU_AES;

    if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx))
        return features;
    if (has_all(ebx, bit_AVX2))
        features |= GM_CPU_AVX2;
    if (has_all(ecx, bit_VAES | bit_VPCLMULQDQ))
        features |= GM_CPU_VAES;
    if (has_all(ecx, bit_GFNI))
        features |= GM_CPU_GFNI;
    if (has_all(ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512VL) && has_all(xcr0, XCR0_ZMM))
        features |= GM_CPU_AVX512;
    return features;
}

#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>

unsigned gm_cpu_features(void)
{
    unsigned long hwcap = getauxval(AT_HWCAP);

    return (has_all(hwcap, HWCAP_ASIMD | HWCAP_AES | HWCAP_PMULL) ? GM_CPU_AES : 0) |
           (has_all(hwcap, HWCAP_SM4) ? GM_CPU_SM4 : 0);
}

#else

unsigned gm_cpu_features(void)
{
    return 0;
}

#endif

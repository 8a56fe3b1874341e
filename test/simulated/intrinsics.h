/* Included ahead of the gfni and avx512 back ends when they are simulated: SIMDe then stands in for what AVX2 lacks. */
#include <immintrin.h>

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#include <simde/x86/clmul.h>
#include <simde/x86/gfni.h>

/*
 * constant_time [MODULE]: no branch or address may depend on key or data.
 *
 * It marks them as uninitialised, and a tool that tracks such memory does the rest: MemorySanitizer if this program was
 * built with it, else Valgrind. MODULE is a gmaccel.so to check in place of the provider that is linked in. Each case
 * runs in a process of its own, which the tool must end with status 42 at its first report.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gmaccel.h"
#include "polyval/polyval.h"
#include "sm4/sm4.h"
#include "support/data.h"
#include "support/walk.h"
#include "ublock/ublock.h"
#include "workload.h"
#include "zuc/zuc.h"

#ifdef GM_MEMORY_SANITIZER
#include <sanitizer/msan_interface.h>

/* It does not move marks with the bytes of a vector shuffle, so it can lose those of a message that fills no register.
 */
enum { MIN_TRACKED_LEN = 64 };

static void mark_secret(const void *bytes, size_t len)
{
    __msan_poison(bytes, len);
}

static bool is_marked(const uint8_t *byte)
{
    return __msan_test_shadow(byte, 1) == 0;
}
#else
#include <valgrind/memcheck.h>

enum { MIN_TRACKED_LEN = 1 };

static void mark_secret(const void *bytes, size_t len)
{
    (void)VALGRIND_MAKE_MEM_UNDEFINED(bytes, len);
}

static bool is_marked(const uint8_t *byte)
{
    uint8_t undefined_bits = 0;

    return VALGRIND_GET_VBITS(byte, &undefined_bits, 1) == 1 && undefined_bits;
}
#endif

typedef enum { CLEAN = 0, CALL_FAILED = 40, MARK_LOST = 41, LEAK = 42, CRASHED } verdict;

static const char *verdict_name(verdict v)
{
    static const char *const NAMES[] = {"a call failed", "an output was not marked secret", "leaks", "crashed"};

    return v == CLEAN ? "constant-time" : NAMES[v - CALL_FAILED];
}

static workload work;

/* If the marking were lost on the way, the tool would be blind from there on. */
static void require_mark(const uint8_t *output, size_t message_len)
{
    if (message_len >= MIN_TRACKED_LEN && !is_marked(output))
        _exit(MARK_LOST);
}

static bool use_algorithm(const void *a)
{
    for (size_t shape = 0; shape < nshapes; shape++)
        if (!run_workload(&work, a, shape))
            return false;
    return true;
}

static bool use_library(const void *backend_name)
{
    int number = GMACCEL_ZUC_128;

    while (run_library_workload(&work, number))
        number++;
    return number > GMACCEL_256_NCA6 && strcmp(gmaccel_backend(), backend_name) == 0;
}

/* On its own, since in the portable back end every algorithm that uses it leaks for another reason. */
static bool use_ghash(const void *kernel)
{
    gm_polyval hash;

    gm_polyval_reset(&hash);
    gm_ghash_set_key(&hash, kernel, work.key);
    gm_polyval_update(&hash, work.data, 1000);
    gm_polyval_pad(&hash);
    require_mark(hash.y, 1000);
    return true;
}

static verdict watch(bool (*use)(const void *), const void *argument, uint8_t *secret, size_t secret_len, bool quiet)
{
    int status;

    (void)fflush(NULL);

    pid_t child = fork();

    if (child == 0) {
        if (quiet)
            (void)close(STDERR_FILENO);
        mark_secret(secret, secret_len);
        _exit(use(argument) ? CLEAN : CALL_FAILED);
    }
    if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status))
        return CRASHED;
    status = WEXITSTATUS(status);
    return status == CLEAN || (status >= CALL_FAILED && status <= LEAK) ? (verdict)status : CRASHED;
}

/* Key and data take turns, so that the mark on each is seen to reach the output. A kernel that uses tables must be
 * caught: that is the proof that the check can fail. */
static bool behaves(const char *name, bool (*use)(const void *), const void *argument, bool constant_time)
{
    verdict got = watch(use, argument, work.key, sizeof work.key, !constant_time);

    if (got == CLEAN)
        got = watch(use, argument, work.data, sizeof work.data, !constant_time);
    if (got == (constant_time ? CLEAN : LEAK))
        return true;
    printf("FAILED: %s: %s, though it should %s\n", name, verdict_name(got), constant_time ? "not leak" : "leak");
    return false;
}

static bool is_promised(const gm_backend *backend, const char *name)
{
    if (strncmp(name, "SM4", 3) == 0)
        return backend->sm4->constant_time;
    return strncmp(name, "uBlock", 6) == 0 ? backend->ublock->constant_time : backend->zuc->constant_time;
}

static bool check_backend(OSSL_provider_init_fn *entry, const gm_backend *backend)
{
    static provider loaded;
    size_t nfailed = 0, nleaky = 0;

    if (!core_load(&loaded, entry, backend->name) || !strstr(loaded.buildinfo, backend->sm4->backend)) {
        printf("FAILED: %s did not load: %s\n", backend->name, core.text);
        return false;
    }
    for (size_t i = 0; i < loaded.nalgorithms; i++) {
        const core_algorithm *a = &loaded.algorithms[i];

        nfailed += !behaves(a->name, use_algorithm, a, is_promised(backend, a->name));
        nleaky += !is_promised(backend, a->name);
    }
    nfailed += !behaves("libgmaccel", use_library, backend->name, backend->zuc->constant_time);
    nfailed += !behaves("GHASH", use_ghash, backend->polyval, true);
    nleaky += !backend->zuc->constant_time;
    printf("%s: %zu algorithms and libgmaccel, of which %zu must be caught using tables: %zu failed\n", backend->name,
           loaded.nalgorithms, nleaky, nfailed);
    core_unload(&loaded);
    return nfailed == 0;
}

int main(int argc, char **argv)
{
    OSSL_provider_init_fn *entry = OSSL_provider_init;
    uint8_t probe = 0;
    bool ok = true;

    mark_secret(&probe, 1);
    if (!is_marked(&probe)) {
        puts("this needs Valgrind or MemorySanitizer: run scripts/test constant-time");
        return EXIT_FAILURE;
    }
    if (argc > 1) {
        void *module = dlopen(argv[1], RTLD_NOW);

        entry = module ? (OSSL_provider_init_fn *)dlsym(module, "OSSL_provider_init") : NULL;
        if (!entry) {
            puts(dlerror());
            return EXIT_FAILURE;
        }
    }
    random_bytes(work.key, sizeof work.key);
    random_bytes(work.data, sizeof work.data);
    work.observe = require_mark;
    for (size_t i = 0; i < gm_nbackends; i++)
        if (backend_runs(&gm_backends[i]))
            ok &= check_backend(entry, &gm_backends[i]);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

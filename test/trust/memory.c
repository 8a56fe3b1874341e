/* Allocation and wiping, for every algorithm on every back end. */
#include <openssl/err.h>
#include <stdlib.h>

#include "support/data.h"
#include "support/walk.h"
#include "workload.h"

enum { MAX_CONTEXT_LEN = 32 * 1024 };

static provider loaded;
static workload work;
static const gm_backend *backend;

static void new_secrets(void)
{
    random_bytes(work.key, sizeof work.key);
    random_bytes(work.data, sizeof work.data);
}

/* Runs `attempt` with its first allocation failing, then its second, and so on until it needs no more. */
static void fail_each_allocation(bool (*attempt)(const void *), const void *argument)
{
    size_t nlive = core.nlive;

    for (size_t n = 1;; n++) {
        core.failing_allocation = core.nallocations + n;
        core.reason = 0;

        bool ok = attempt(argument), was_hit = core.nallocations >= core.failing_allocation;

        core.failing_allocation = 0;
        check(core.nlive == nlive);
        if (!was_hit) {
            check(ok && n > 1);
            return;
        }
        check(!ok);
        check(ERR_GET_LIB(core.reason) == ERR_LIB_PROV && ERR_GET_REASON(core.reason) == ERR_R_MALLOC_FAILURE);
    }
}

static bool load_and_unload(const void *unused)
{
    provider *second = malloc(sizeof *second);
    bool ok = second && core_start(second, OSSL_provider_init, backend->name);

    (void)unused;
    if (ok)
        core_unload(second);
    free(second);
    return ok;
}

static bool use_algorithm(const void *a)
{
    return run_workload(&work, a, nshapes - 1);
}

static void failed_allocation_is_a_clean_error(void **state)
{
    (void)state;
    describe_case("loading");
    fail_each_allocation(load_and_unload, NULL);
    for (size_t i = 0; i < loaded.nalgorithms; i++) {
        describe_case("%s", loaded.algorithms[i].name);
        fail_each_allocation(use_algorithm, &loaded.algorithms[i]);
    }
}

static void for_each_workload(void (*test)(const core_algorithm *, size_t shape))
{
    for (size_t i = 0; i < loaded.nalgorithms; i++)
        for (size_t shape = 0; shape < nshapes; shape++) {
            describe_case("%s, shape %zu", loaded.algorithms[i].name, shape);
            test(&loaded.algorithms[i], shape);
        }
}

static void check_no_allocation(const core_algorithm *a, size_t shape)
{
    check(run_workload(&work, a, shape));
    check(work.nallocations_by_data == 0);
}

static void updates_do_not_allocate(void **state)
{
    (void)state;
    for_each_workload(check_no_allocation);
}

static uint64_t freed_hash;
static size_t largest_freed_len;

static void hash_freed_memory(const uint8_t *memory, size_t len)
{
    freed_hash = hash_bytes(freed_hash, memory, len);
    largest_freed_len = len > largest_freed_len ? len : largest_freed_len;
}

static uint64_t what_is_freed(const core_algorithm *a, size_t shape)
{
    new_secrets();
    freed_hash = 1;
    largest_freed_len = 0;
    core.before_free = hash_freed_memory;

    bool ok = run_workload(&work, a, shape);

    core.before_free = NULL;
    check(ok && largest_freed_len > 0);
    return freed_hash;
}

/* A search would have to know every form that a round key takes. If two keys and two messages leave the very same
 * bytes, nothing of either is there in any form. */
static void check_wiped(const core_algorithm *a, size_t shape)
{
    uint64_t first = what_is_freed(a, shape);

    check(what_is_freed(a, shape) == first);
}

static void freed_contexts_hold_no_secret(void **state)
{
    (void)state;
    for_each_workload(check_wiped);
}

static void check_size(const core_algorithm *a, size_t shape)
{
    what_is_freed(a, shape);
    check(largest_freed_len <= MAX_CONTEXT_LEN);
}

static void no_context_is_over_32_kb(void **state)
{
    (void)state;
    for_each_workload(check_size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failed_allocation_is_a_clean_error),
        cmocka_unit_test(updates_do_not_allocate),
        cmocka_unit_test(freed_contexts_hold_no_secret),
        cmocka_unit_test(no_context_is_over_32_kb),
    };
    int nfailed = 0;

    new_secrets();
    for (backend = gm_backends; backend < gm_backends + gm_nbackends; backend++) {
        if (!backend_runs(backend))
            continue;
        check(core_load(&loaded, OSSL_provider_init, backend->name));
        nfailed += cmocka_run_group_tests_name(backend->name, tests, NULL, NULL);
        core_unload(&loaded);
        check(core.nlive == 0);
    }
    return nfailed != 0;
}

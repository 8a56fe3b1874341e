/*
 * The kernels wipe the arrays that they fill on the stack.
 *
 * Each algorithm runs twice on a stack of its own, with different keys and data. The bytes in which the two stacks then
 * differ are what was left behind. Registers that the compiler spilled are among them, and nothing clears those, so the
 * test has an allowance, which suits GCC on x86-64. A small array could hide in it; the bulk ones cannot.
 */
#include <openssl/evp.h>
#include <ucontext.h>

#include "gmaccel.h"
#include "support/data.h"
#include "support/walk.h"
#include "workload.h"

enum { STACK_LEN = 1 << 17, MAX_SPILLED_LEN = 1600 };

static provider loaded;
/* A record's IV is random, and its counters would cover those of the message before it, which are secret. */
static workload work = {.without_tls_records = true};
static const core_algorithm *current; /* or NULL for libgmaccel, which stays on the first back end */
static bool worked;
static uint8_t ciphertext[MAX_MESSAGE_LEN];
static size_t ciphertext_len;

/* CBC and CFB leave copies of ciphertext, which is no secret. It is the first output of a workload. */
static void keep_ciphertext(const uint8_t *output, size_t message_len)
{
    if (ciphertext_len == 0 && current && (current->mode == EVP_CIPH_CBC_MODE || current->mode == EVP_CIPH_CFB_MODE))
        memcpy(ciphertext, output, ciphertext_len = message_len);
}

static void use_current(void)
{
    int number = GMACCEL_ZUC_128;

    while (!current && run_library_workload(&work, number))
        number++;
    worked = current ? run_workload(&work, current, nshapes - 1) : number > GMACCEL_256_NCA6;
}

static void run_on_own_stack(uint8_t *left_behind)
{
    static uint8_t stack[STACK_LEN];
    ucontext_t test, callee;

    random_bytes(work.key, sizeof work.key);
    random_bytes(work.data, sizeof work.data);
    work.observe = keep_ciphertext;
    ciphertext_len = 0;
    memset(stack, 0, sizeof stack);
    check(getcontext(&callee) == 0);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &test;
    makecontext(&callee, use_current, 0);
    check(swapcontext(&test, &callee) == 0 && worked);
    memcpy(left_behind, stack, sizeof stack);
    for (uint8_t *block = left_behind; block < left_behind + STACK_LEN; block += 16)
        if (!all_bytes_are(block, 16, 0) && memmem(ciphertext, ciphertext_len, block, 16))
            memset(block, 0, 16);
}

static size_t residue_len(const core_algorithm *a)
{
    static uint8_t stacks[2][STACK_LEN];
    size_t len = 0;

    current = a;
    run_on_own_stack(stacks[0]); /* once for the dynamic linker and the library's self-test */
    run_on_own_stack(stacks[0]);
    run_on_own_stack(stacks[1]);
    for (size_t i = 0; i < STACK_LEN; i++)
        len += stacks[0][i] != stacks[1][i];
    return len;
}

static void only_spills_are_left(void **state)
{
    const gm_backend *backend = *state;
    size_t worst = 0;

    check(core_load(&loaded, OSSL_provider_init, backend->name));
    for (size_t i = 0; i <= loaded.nalgorithms; i++) {
        const core_algorithm *a = i < loaded.nalgorithms ? &loaded.algorithms[i] : NULL;
        size_t len = residue_len(a);

        if (len > MAX_SPILLED_LEN)
            print_error("%s leaves %zu bytes\n", a ? a->name : "libgmaccel", len);
        worst = len > worst ? len : worst;
    }
    core_unload(&loaded);
    print_message("%s leaves at most %zu bytes\n", backend->name, worst);
    check(worst <= MAX_SPILLED_LEN);
}

int main(void)
{
    int nfailed = 0;

    for (size_t i = 0; i < gm_nbackends; i++) {
        const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(only_spills_are_left, (void *)&gm_backends[i])};

        if (backend_runs(&gm_backends[i]))
            nfailed += cmocka_run_group_tests_name(gm_backends[i].name, tests, NULL, NULL);
    }
    return nfailed != 0;
}

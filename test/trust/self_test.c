/*
 * The self-test refuses a back end in which any one function is faulty.
 *
 * The provider and libgmaccel are linked in with --wrap=gm_backend_select, so they are handed a copy of the back end
 * whose functions call the real ones and then, if it is their turn, flip one bit of the result.
 */
#include <openssl/err.h>
#include <openssl/proverr.h>
#include <openssl/provider.h>
#include <time.h>

#include "gmaccel.h"
#include "modes/modes.h"
#include "polyval/polyval.h"
#include "selftest.h"
#include "support/host.h"
#include "support/walk.h"
#include "zuc/zuc.h"

_Static_assert(sizeof(gm_block_kernel) == 9 * sizeof(void *) && sizeof(gm_zuc_kernel) == 6 * sizeof(void *) &&
                   sizeof(gm_mode_kernel) == 3 * sizeof(void *) && sizeof(gm_polyval_kernel) == sizeof(void *) &&
                   sizeof(gm_backend) == 7 * sizeof(void *),
               "a kernel's new function needs a fault here");

const gm_backend *__wrap_gm_backend_select(const char *cap);

static const gm_backend *real;
static gm_backend faulty;
static gm_block_kernel faulty_sm4, faulty_ublock;
static gm_zuc_kernel faulty_zuc;

static const char *fault;
static size_t fault_case; /* which block cipher, lane or variant has it */

static void spoil(const char *name, size_t which, bool applies, void *byte)
{
    if (applies && which == fault_case && strcmp(name, fault) == 0)
        *(uint8_t *)byte ^= 1;
}

static const gm_block_kernel *real_kernel(const gm_block *block)
{
    return block->kernel == &faulty_sm4 ? real->sm4 : real->ublock;
}

/* SM4, then the three uBlocks. */
static size_t cipher_number(const gm_block *block)
{
    return block->kernel == &faulty_sm4 ? 0 : (block->block_len + block->key_len) / 16 - 1;
}

static void set_key(gm_block *block, const uint8_t *key)
{
    uint8_t copy[32];

    memcpy(copy, key, block->key_len);
    spoil("set_key", cipher_number(block), true, &copy[block->key_len - 1]);
    real_kernel(block)->set_key(block, copy);
}

static void spoil_parallel(const gm_block *block, const char *lone, const char *bulk, uint8_t *out, size_t len)
{
    spoil(lone, cipher_number(block), len == block->block_len, out);
    spoil(bulk, cipher_number(block), len >= block->kernel->batch_nblocks * block->block_len, out + len - 1);
}

static void encrypt_blocks(gm_block *block, uint8_t *out, const uint8_t *in, const uint8_t *mask, size_t len)
{
    real_kernel(block)->encrypt(block, out, in, mask, len);
    spoil_parallel(block, "encrypt", "bulk encrypt", out, len);
}

static void decrypt_blocks(gm_block *block, uint8_t *out, const uint8_t *in, const uint8_t *mask, size_t len)
{
    real_kernel(block)->decrypt(block, out, in, mask, len);
    spoil_parallel(block, "decrypt", "bulk decrypt", out, len);
}

static void cbc_encrypt(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len)
{
    real_kernel(block)->cbc_encrypt(block, iv, out, in, len);
    spoil("cbc_encrypt", cipher_number(block), true, out ? out + len - 1 : iv);
}

static void cfb_encrypt(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len)
{
    real_kernel(block)->cfb_encrypt(block, iv, out, in, len);
    spoil("cfb_encrypt", cipher_number(block), true, out + len - 1);
}

static void ofb(gm_block *block, uint8_t *iv, uint8_t *out, const uint8_t *in, size_t len)
{
    real_kernel(block)->ofb(block, iv, out, in, len);
    spoil("ofb", cipher_number(block), true, out + len - 1);
}

static gm_block_kernel wrap_block_kernel(gm_block_kernel kernel)
{
    kernel.set_key = set_key;
    kernel.encrypt = encrypt_blocks;
    kernel.decrypt = decrypt_blocks;
    kernel.cbc_encrypt = kernel.cbc_encrypt ? cbc_encrypt : NULL;
    kernel.cfb_encrypt = kernel.cfb_encrypt ? cfb_encrypt : NULL;
    kernel.ofb = kernel.ofb ? ofb : NULL;
    return kernel;
}

static void xor_bytes(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t len)
{
    real->modes->xor_bytes(out, a, b, len);
    spoil("xor_bytes", 0, true, out + len - 1);
}

static void counters(uint8_t *out, const uint8_t *first, size_t block_len, size_t len)
{
    real->modes->counters(out, first, block_len, len);
    spoil("counters", block_len == 32, true, out + len / 2);
}

static void tweaks(uint8_t *out, const uint8_t first[16], bool gb, size_t len)
{
    real->modes->tweaks(out, first, gb, len);
    spoil("tweaks", gb, true, out + len / 2);
}

static void absorb(gm_polyval *hash, const uint8_t *blocks, size_t len)
{
    real->polyval->absorb(hash, blocks, len);
    spoil("absorb", hash->reversed, true, hash->y);
    spoil("bulk absorb", hash->reversed, len >= sizeof hash->powers, hash->y);
}

/* Its cases are bare keystream, and keystream added to an input. */
static void run(gm_zuc_state *state, size_t nmix, uint8_t *out, const uint8_t *in, size_t nwords, uint8_t *extra)
{
    real->zuc->run(state, nmix, out, in, nwords, extra);
    spoil("run", in != NULL, nwords > 0, out);
}

static void hash(uint64_t sum[2], bool wide, const uint8_t *message, const uint8_t *keystream, size_t len)
{
    real->zuc->hash(sum, wide, message, keystream, len);
    spoil("hash", wide, len > 16, &sum[wide]);
}

static void run_lanes(gm_zuc_lanes *lanes, size_t nbusy, size_t nmix, uint8_t *out, size_t nsteps)
{
    real->zuc->run_lanes(lanes, nbusy, nmix, out, nsteps);
    spoil("run_lanes", fault_case, fault_case < nbusy, out + fault_case * GM_ZUC_LANE_STRIDE + 4 * nsteps - 1);
}

const gm_backend *__wrap_gm_backend_select(const char *cap)
{
    static const gm_polyval_kernel POLYVAL = {absorb};
    static const gm_mode_kernel MODES = {xor_bytes, counters, tweaks};

    (void)cap;
    faulty_sm4 = wrap_block_kernel(*real->sm4);
    faulty_ublock = wrap_block_kernel(*real->ublock);
    faulty_zuc = *real->zuc;
    faulty_zuc.run = run;
    faulty_zuc.hash = hash;
    faulty_zuc.run_lanes = faulty_zuc.run_lanes ? run_lanes : NULL;
    faulty = (gm_backend){real->name, 0, &faulty_sm4, &faulty_ublock, &faulty_zuc, &POLYVAL, &MODES};
    return &faulty;
}

static bool loads_with(const char *name, size_t which)
{
    OSSL_LIB_CTX *libctx = OSSL_LIB_CTX_new();

    fault = name;
    fault_case = which;
    check_ok(OSSL_PROVIDER_add_builtin(libctx, "faulty", OSSL_provider_init));

    OSSL_PROVIDER *provider = OSSL_PROVIDER_load(libctx, "faulty");

    if (provider)
        check_ok(OSSL_PROVIDER_unload(provider));
    OSSL_LIB_CTX_free(libctx);
    return provider;
}

static size_t nmissed;

static void expect_refusals(const char *name, size_t first, size_t ncases)
{
    for (size_t which = first; which < first + ncases; which++) {
        describe_case("%s, case %zu", name, which);
        if (loads_with(name, which)) {
            print_error("the self-test misses a fault in %s, case %zu\n", name, which);
            nmissed++;
        } else {
            check_refused(0, PROV_R_SELF_TEST_KAT_FAILURE, real->name);
        }
    }
}

static void expect_block_refusals(const gm_block_kernel *kernel, size_t first, size_t nciphers)
{
    static const char *const ALWAYS[] = {"set_key", "encrypt", "bulk encrypt", "decrypt", "bulk decrypt"};

    for (size_t i = 0; i < GM_COUNT(ALWAYS); i++)
        expect_refusals(ALWAYS[i], first, nciphers);
    expect_refusals("cbc_encrypt", first, kernel->cbc_encrypt ? nciphers : 0);
    expect_refusals("cfb_encrypt", first, kernel->cfb_encrypt ? nciphers : 0);
    expect_refusals("ofb", first, kernel->ofb ? nciphers : 0);
}

static void provider_refuses_each_fault(void **state)
{
    static const char *const WITH_TWO_CASES[] = {"counters", "tweaks", "absorb", "bulk absorb", "run", "hash"};

    real = ((test_host *)*state)->backend;
    nmissed = 0;
    check(loads_with("none", 0));
    expect_block_refusals(real->sm4, 0, 1);
    expect_block_refusals(real->ublock, 1, 3);
    expect_refusals("xor_bytes", 0, 1);
    for (size_t i = 0; i < GM_COUNT(WITH_TWO_CASES); i++)
        expect_refusals(WITH_TWO_CASES[i], 0, 2);
    expect_refusals("run_lanes", 0, real->zuc->run_lanes ? real->zuc->nlanes : 0);
    forget_case();
    check(nmissed == 0);
}

static double thread_microseconds(void)
{
    struct timespec now;

    check(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) == 0);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void sound_kernels_pass(void **state)
{
    const gm_backend *backend = ((test_host *)*state)->backend;
    double best = 0;

    for (int i = 0; i < 20; i++) {
        double start = thread_microseconds();

        check(!gm_selftest_blocks(backend) && !gm_selftest_zuc(backend));

        double taken = thread_microseconds() - start;

        best = i == 0 || taken < best ? taken : best;
    }
    print_message("the self-test of %s takes %.0f microseconds\n", backend->name, best);
}

static void library_refuses_a_fault(void **state)
{
    uint8_t zeros[16] = {0}, out = 0;
    gmaccel_packet packet = {zeros, 16, zeros, 16, zeros, &out, 8};

    real = ((test_host *)*state)->backend;
    fault = "run";
    fault_case = 0;
    check(gmaccel_zuc(GMACCEL_ZUC_128, 0, &packet, 1, NULL) == GMACCEL_SELF_TEST_FAILED && out == 0);
    fault = "none";
    check(gmaccel_zuc(GMACCEL_ZUC_128, 0, &packet, 1, NULL) == GMACCEL_OK && out == 0x27);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(provider_refuses_each_fault),
                                       cmocka_unit_test(sound_kernels_pass)};
    const struct CMUnitTest once = cmocka_unit_test(library_refuses_a_fault);

    return run_on_every_backend(tests, GM_COUNT(tests)) | run_on_backend(best_backend(), &once, 1);
}

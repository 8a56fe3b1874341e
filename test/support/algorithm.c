#include "algorithm.h"

#include "block.h"
#include "check.h"
#include "data.h"
#include "zuc/zuc.h"

/* The lengths that EVP cannot tell us. GCM's IVs go on to 128 bytes. */
static const struct {
    const char *name;
    uint64_t iv_lens, tag_lens;
} CHOICES[] = {
    {"SM4-GCM", LENS(1, 33), LENS(4, 16)},
    {"SM4-CCM", LENS(7, 13), LENS(4, 16) & 0x15555},
    {"uBlock-256-256-CBC", LEN(16) | LEN(32), LEN(0)},
    {"uBlock-256-256-CTR", LEN(16) | LEN(32), LEN(0)},
    {"ZUC-256", LEN(16) | LEN(23) | LEN(25), LEN(0)},
    {"256-NCA6", LEN(12) | LEN(16), LENS(4, 16)},
    {"128-EIA3", LEN(5) | LEN(16), LEN(4)},
    {"ZUC-256-MAC", LEN(16) | LEN(23) | LEN(25), LEN(4) | LEN(8) | LEN(16)},
    {"256-NIA6", LEN(16), LENS(4, 16)},
};

size_t algorithm_count(const test_host *host)
{
    return host->nciphers + host->nmacs;
}

static void describe_block_mode(algorithm *a, const gm_block_kernel *kernel)
{
    a->zuc = false;
    a->mode = EVP_CIPHER_get_mode(a->cipher);
    a->one_update = a->mode == EVP_CIPH_XTS_MODE || a->mode == EVP_CIPH_CCM_MODE;
    a->block_len = strstr(a->name, "uBlock-256") ? 32 : 16;
    a->unit_len = (size_t)EVP_CIPHER_get_block_size(a->cipher);
    a->min_len = a->mode == EVP_CIPH_XTS_MODE ? 16 : 0;
    a->batch_len = (kernel->batch_nblocks < 8 ? 8 : kernel->batch_nblocks) * a->block_len;
}

algorithm algorithm_at(const test_host *host, size_t index)
{
    algorithm a = {.zuc = true, .block_len = 16, .unit_len = 1, .batch_len = GM_ZUC_LANE_STRIDE, .tag_lens = LEN(0)};

    if (index < host->nciphers) {
        a.cipher = host->ciphers[index];
        a.name = EVP_CIPHER_get0_name(a.cipher);
        a.aead = EVP_CIPHER_get_flags(a.cipher) & EVP_CIPH_FLAG_AEAD_CIPHER;
        a.key_len = (size_t)EVP_CIPHER_get_key_length(a.cipher);
        a.iv_lens = LEN(EVP_CIPHER_get_iv_length(a.cipher));
        if (strstr(a.name, "SM4"))
            describe_block_mode(&a, host->backend->sm4);
        if (strstr(a.name, "uBlock"))
            describe_block_mode(&a, host->backend->ublock);
    } else {
        a.mac = host->macs[index - host->nciphers];
        a.name = EVP_MAC_get0_name(a.mac);
        a.key_len = strstr(a.name, "256") ? 32 : 16;
    }
    for (size_t i = 0; i < GM_COUNT(CHOICES); i++) {
        if (algorithm_is(&a, CHOICES[i].name)) {
            a.iv_lens = CHOICES[i].iv_lens;
            a.tag_lens = CHOICES[i].tag_lens;
        }
    }
    check(a.iv_lens);
    return a;
}

algorithm algorithm_named(const test_host *host, const char *name)
{
    for (size_t i = 0; i < algorithm_count(host); i++) {
        algorithm a = algorithm_at(host, i);

        if (algorithm_is(&a, name))
            return a;
    }
    describe_case("%s", name);
    check_failed(__FILE__, __LINE__, "the provider lists the algorithm");
}

bool algorithm_is(const algorithm *a, const char *name)
{
    return strcmp(a->name, name) == 0;
}

bool algorithm_is_aead(const algorithm *a)
{
    return a->aead;
}

bool algorithm_streams(const algorithm *a)
{
    return !a->one_update;
}

bool algorithm_is_zuc(const algorithm *a)
{
    return a->zuc;
}

bool algorithm_is_3gpp(const algorithm *a)
{
    return strstr(a->name, "128-E") == a->name || strstr(a->name, "256-N") == a->name;
}

void for_each_algorithm(const test_host *host, bool (*wanted)(const algorithm *), void (*test)(const algorithm *))
{
    size_t nrun = 0;

    for (size_t i = 0; i < algorithm_count(host); i++) {
        algorithm a = algorithm_at(host, i);

        if (!wanted || wanted(&a)) {
            describe_case("%s", a.name);
            test(&a);
            nrun++;
        }
    }
    check(nrun > 0);
}

bool len_in(size_t len, uint64_t lens)
{
    return len < 64 && (lens & LEN(len));
}

size_t random_len_in(uint64_t lens)
{
    for (size_t skipped = random_below((size_t)__builtin_popcountll(lens)); skipped > 0; skipped--)
        lens &= lens - 1;
    return (size_t)__builtin_ctzll(lens);
}

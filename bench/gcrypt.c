/* libgcrypt's SM4 as a contender. */
#include <gcrypt.h>

#include "contender.h"
#include "report.h"

/* Its XTS is the IEEE one. */
static const int MODES[ZUC_MAC + 1] = {
    [ECB] = GCRY_CIPHER_MODE_ECB, [CBC] = GCRY_CIPHER_MODE_CBC,      [CTR] = GCRY_CIPHER_MODE_CTR,
    [CFB] = GCRY_CIPHER_MODE_CFB, [OFB] = GCRY_CIPHER_MODE_OFB,      [GCM] = GCRY_CIPHER_MODE_GCM,
    [CCM] = GCRY_CIPHER_MODE_CCM, [XTS_IEEE] = GCRY_CIPHER_MODE_XTS,
};

static bool set_iv(gcry_cipher_hd_t handle, const bench_algorithm *algorithm, const uint8_t *iv)
{
    return !algorithm->iv_len ||
           !(algorithm->mode == CTR ? gcry_cipher_setctr : gcry_cipher_setiv)(handle, iv, algorithm->iv_len);
}

static void *open_handle(const bench_contender *self, const bench_job *job)
{
    const bench_algorithm *algorithm = job->algorithm;
    gcry_cipher_hd_t handle;

    if (strncmp(algorithm->name, "SM4", 3) != 0 || !MODES[algorithm->mode] || job->npackets > 1)
        return NULL;
    if (gcry_cipher_open(&handle, GCRY_CIPHER_SM4, MODES[algorithm->mode], 0) ||
        gcry_cipher_setkey(handle, bench_keys(job, 0)[0], algorithm->key_len) ||
        !set_iv(handle, algorithm, bench_ivs(job, 0)[0]))
        bench_die("%s cannot set up %s", self->name, algorithm->name);
    return handle;
}

static bool update(gcry_cipher_hd_t handle, const bench_job *job)
{
    return !(job->algorithm->decrypt ? gcry_cipher_decrypt : gcry_cipher_encrypt)(handle, bench_out, job->len, bench_in,
                                                                                  job->len);
}

static bool run(void *handle, const bench_job *job, size_t call)
{
    const bench_algorithm *algorithm = job->algorithm;
    uint64_t ccm_lens[] = {job->len, BENCH_AAD_LEN, algorithm->tag_len};

    if (job->framing == STREAM)
        return update(handle, job);
    if (job->framing == KEYED && gcry_cipher_setkey(handle, bench_keys(job, call)[0], algorithm->key_len))
        return false;
    if (job->len == 0)
        return true;
    return set_iv(handle, algorithm, bench_ivs(job, call)[0]) &&
           (algorithm->mode != CCM || !gcry_cipher_ctl(handle, GCRYCTL_SET_CCM_LENGTHS, ccm_lens, sizeof ccm_lens)) &&
           (!algorithm->tag_len || !gcry_cipher_authenticate(handle, bench_in, BENCH_AAD_LEN)) && update(handle, job) &&
           (!algorithm->tag_len || !gcry_cipher_gettag(handle, bench_out + job->len, algorithm->tag_len));
}

static void close_handle(void *handle)
{
    gcry_cipher_close(handle);
}

void bench_enter_gcrypt(void)
{
    const char *version = gcry_check_version(NULL);

    gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
    if (gcry_cipher_test_algo(GCRY_CIPHER_SM4)) {
        bench_print("- libgcrypt: skipped, since this %s has no SM4\n", version);
        return;
    }
    bench_print("- libgcrypt: %s\n", version);
    bench_enter((bench_contender){"libgcrypt", open_handle, run, close_handle, NULL, false});
}

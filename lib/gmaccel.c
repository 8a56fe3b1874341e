/* The library's entry points: the choice of back end, and the checks. */
#include <stdatomic.h>

#include "packets.h"
#include "selftest.h"

_Static_assert(GMACCEL_256_NCA6 - GMACCEL_ZUC_128 == GM_ZUC_NCA6, "the public numbers are the kernels' plus one");

/* Threads that race on first use all compute the same answers. */
static const gm_backend *chosen_backend(void)
{
    static _Atomic(const gm_backend *) chosen;
    const gm_backend *backend = atomic_load_explicit(&chosen, memory_order_relaxed);

    if (!backend) {
        backend = gm_backend_select(gm_backend_environment());
        backend = backend ? backend : gm_backend_select(NULL);
        atomic_store_explicit(&chosen, backend, memory_order_relaxed);
    }
    return backend;
}

static bool passes_selftest(void)
{
    static atomic_bool passed;

    if (!atomic_load_explicit(&passed, memory_order_relaxed) && !gm_selftest_zuc(chosen_backend()))
        atomic_store_explicit(&passed, true, memory_order_relaxed);
    return atomic_load_explicit(&passed, memory_order_relaxed);
}

static bool is_buffer(const uint8_t *p, uint64_t len)
{
    return len == 0 || (p && len <= PTRDIFF_MAX && len <= UINTPTR_MAX - (uintptr_t)p);
}

static bool partly_overlap(const uint8_t *a, const uint8_t *b, uint64_t len)
{
    return a != b && ((uintptr_t)a - (uintptr_t)b < len || (uintptr_t)b - (uintptr_t)a < len);
}

static gmaccel_status check_packet(const gm_packets *packets, size_t i)
{
    const gm_zuc_sizes *sizes = &gm_zuc_sizes_of[packets->algorithm];
    const gmaccel_packet *p = gm_packet(packets, i);
    const gmaccel_aead_packet *aead = packets->aead ? &packets->aead[i] : NULL;
    uint64_t len = gm_bits_to_len(p->nbits);
    bool is_mac = packets->tag_len && !aead;

    if (!p->key || p->key_len != sizes->key_len)
        return GMACCEL_BAD_KEY;
    if (!p->iv || !gm_len_in(p->iv_len, sizes->iv_lens) || !gm_zuc_iv_in_range(p->iv, p->iv_len) ||
        !gm_zuc_iv_fits_tag(packets->algorithm, p->iv, packets->tag_len))
        return GMACCEL_BAD_IV;
    if (!is_buffer(p->in, len) || (is_mac ? !p->out : !is_buffer(p->out, len) || partly_overlap(p->in, p->out, len)))
        return GMACCEL_BAD_BUFFER;
    if (aead && (!aead->tag || !is_buffer(aead->aad, gm_bits_to_len(aead->aad_nbits))))
        return GMACCEL_BAD_BUFFER;
    return GMACCEL_OK;
}

static gmaccel_status refuse(gmaccel_status status, size_t index, size_t *bad_index)
{
    if (bad_index)
        *bad_index = index;
    return status;
}

static gmaccel_status check_and_run(const gm_packets *packets, size_t *bad_index)
{
    if (packets->count && !packets->plain && !packets->aead)
        return refuse(GMACCEL_BAD_ARGUMENT, packets->count, bad_index);
    if (!gm_len_in(packets->tag_len, gm_zuc_sizes_of[packets->algorithm].tag_lens))
        return refuse(GMACCEL_BAD_TAG_LEN, packets->count, bad_index);
    for (size_t i = 0; i < packets->count; i++) {
        gmaccel_status status = check_packet(packets, i);
        if (status != GMACCEL_OK)
            return refuse(status, i, bad_index);
    }
    if (!passes_selftest())
        return refuse(GMACCEL_SELF_TEST_FAILED, packets->count, bad_index);
    gm_packets_run(packets, chosen_backend());
    return GMACCEL_OK;
}

gmaccel_status gmaccel_zuc(gmaccel_algorithm algorithm, size_t tag_len, const gmaccel_packet *packets, size_t count,
                           size_t *bad_index)
{
    if (algorithm < GMACCEL_ZUC_128 || algorithm > GMACCEL_256_NIA6)
        return refuse(GMACCEL_BAD_ARGUMENT, count, bad_index);

    gm_packets work = {(gm_zuc_algorithm)(algorithm - GMACCEL_ZUC_128), tag_len, count, packets, NULL, false};
    return check_and_run(&work, bad_index);
}

gmaccel_status gmaccel_zuc_aead(gmaccel_algorithm algorithm, gmaccel_aead_operation operation, size_t tag_len,
                                gmaccel_aead_packet *packets, size_t count, size_t *bad_index)
{
    if (algorithm != GMACCEL_256_NCA6 || (operation != GMACCEL_SEAL && operation != GMACCEL_OPEN))
        return refuse(GMACCEL_BAD_ARGUMENT, count, bad_index);

    gm_packets work = {GM_ZUC_NCA6, tag_len, count, NULL, packets, operation == GMACCEL_OPEN};
    gmaccel_status status = check_and_run(&work, bad_index);

    for (size_t i = 0; status == GMACCEL_OK && work.opening && i < count; i++)
        if (!packets[i].authentic)
            status = refuse(GMACCEL_NOT_AUTHENTIC, i, bad_index);
    return status;
}

static gmaccel_status write_iv(uint8_t *iv, size_t iv_len, uint32_t count, unsigned bearer, unsigned direction,
                               const uint8_t *extra_iv)
{
    gm_zuc_iv_fields fields = {count, (uint8_t)bearer, (uint8_t)direction, {0}};

    if (!iv || bearer > GM_ZUC_MAX_BEARER || direction > 1)
        return GMACCEL_BAD_ARGUMENT;
    if (extra_iv)
        memcpy(fields.extra, extra_iv, sizeof fields.extra);
    memset(iv, 0, iv_len);
    gm_zuc_iv_write(iv, iv_len, &fields);
    return GMACCEL_OK;
}

gmaccel_status gmaccel_iv_128(uint8_t iv[5], uint32_t count, unsigned bearer, unsigned direction)
{
    return write_iv(iv, GM_ZUC_IV5_LEN, count, bearer, direction, NULL);
}

gmaccel_status gmaccel_iv_256(uint8_t iv[16], uint32_t count, unsigned bearer, unsigned direction,
                              const uint8_t *extra_iv)
{
    return write_iv(iv, GM_ZUC_IV16_LEN, count, bearer, direction, extra_iv);
}

const char *gmaccel_backend(void)
{
    return chosen_backend()->zuc->backend;
}

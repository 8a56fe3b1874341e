#include "job.h"

#include "report.h"

const bench_algorithm bench_algorithms[] = {
    {"SM4-ECB", "SM4-ECB", ECB, false, 16, 0, 0, 16, 0, 0x303e2b7d},
    {"SM4-ECB-dec", "SM4-ECB", ECB, true, 16, 0, 0, 16, 0, 0x71dab9c7},
    {"SM4-CTR", "SM4-CTR", CTR, false, 16, 16, 0, 1, 0, 0x4dbf8d4e},
    {"SM4-CBC", "SM4-CBC", CBC, false, 16, 16, 0, 16, 0, 0xcb10070b},
    {"SM4-CBC-dec", "SM4-CBC", CBC, true, 16, 16, 0, 16, 0, 0x156f313f},
    {"SM4-CFB", "SM4-CFB", CFB, false, 16, 16, 0, 1, 0, 0x8fd83e79},
    {"SM4-CFB-dec", "SM4-CFB", CFB, true, 16, 16, 0, 1, 0, 0xb818e95f},
    {"SM4-OFB", "SM4-OFB", OFB, false, 16, 16, 0, 1, 0, 0x74affb17},
    {"SM4-XTS-GB", "SM4-XTS", XTS_GB, false, 32, 16, 0, 16, 0, 0xba10d3ea},
    {"SM4-XTS-IEEE", "SM4-XTS", XTS_IEEE, false, 32, 16, 0, 16, 0, 0xd09b2871},
    {"SM4-GCM", "SM4-GCM", GCM, false, 16, 12, 16, 1, 0, 0xd2b86952},
    {"SM4-CCM", "SM4-CCM", CCM, false, 16, 12, 16, 1, 0, 0x9058c5af},
    {"uBlock-128-128-ECB", "uBlock-128-128-ECB", ECB, false, 16, 0, 0, 16, 0, 0x2eadf919},
    {"uBlock-128-128-ECB-dec", "uBlock-128-128-ECB", ECB, true, 16, 0, 0, 16, 0, 0xd1ec892a},
    {"uBlock-128-128-CTR", "uBlock-128-128-CTR", CTR, false, 16, 16, 0, 1, 0, 0x6c2c25d7},
    {"uBlock-128-128-CBC", "uBlock-128-128-CBC", CBC, false, 16, 16, 0, 16, 0, 0x151fac1d},
    {"uBlock-128-128-CBC-dec", "uBlock-128-128-CBC", CBC, true, 16, 16, 0, 16, 0, 0x81998176},
    {"uBlock-128-256-ECB", "uBlock-128-256-ECB", ECB, false, 32, 0, 0, 16, 0, 0xf9caa4f1},
    {"uBlock-128-256-ECB-dec", "uBlock-128-256-ECB", ECB, true, 32, 0, 0, 16, 0, 0x9fe9c5b3},
    {"uBlock-128-256-CTR", "uBlock-128-256-CTR", CTR, false, 32, 16, 0, 1, 0, 0x6c871be4},
    {"uBlock-128-256-CBC", "uBlock-128-256-CBC", CBC, false, 32, 16, 0, 16, 0, 0xbf0fe4e0},
    {"uBlock-128-256-CBC-dec", "uBlock-128-256-CBC", CBC, true, 32, 16, 0, 16, 0, 0x44c78aa7},
    {"uBlock-256-256-ECB", "uBlock-256-256-ECB", ECB, false, 32, 0, 0, 32, 0, 0xe29b3370},
    {"uBlock-256-256-ECB-dec", "uBlock-256-256-ECB", ECB, true, 32, 0, 0, 32, 0, 0xe24d9bc6},
    {"uBlock-256-256-CTR", "uBlock-256-256-CTR", CTR, false, 32, 32, 0, 1, 0, 0xfe3cb81d},
    {"uBlock-256-256-CBC", "uBlock-256-256-CBC", CBC, false, 32, 32, 0, 32, 0, 0x60473e17},
    {"uBlock-256-256-CBC-dec", "uBlock-256-256-CBC", CBC, true, 32, 32, 0, 32, 0, 0xf7b764ac},
    {"ZUC-128", "ZUC-128", ZUC_CIPHER, false, 16, 16, 0, 1, GMACCEL_ZUC_128, 0xc8b457e2},
    {"128-EEA3", "128-EEA3", ZUC_CIPHER, false, 16, 5, 0, 1, GMACCEL_128_EEA3, 0xc8b457e2},
    {"128-EIA3", "128-EIA3", ZUC_MAC, false, 16, 5, 4, 1, GMACCEL_128_EIA3, 0xb2f0953f},
    {"ZUC-256", "ZUC-256", ZUC_CIPHER, false, 32, 23, 0, 1, GMACCEL_ZUC_256, 0x6418f2a8},
    {"ZUC-256-MAC32", "ZUC-256-MAC", ZUC_MAC, false, 32, 23, 4, 1, GMACCEL_ZUC_256_MAC, 0x6bcb238c},
    {"ZUC-256-MAC64", "ZUC-256-MAC", ZUC_MAC, false, 32, 23, 8, 1, GMACCEL_ZUC_256_MAC, 0xc3f1489d},
    {"ZUC-256-MAC128", "ZUC-256-MAC", ZUC_MAC, false, 32, 23, 16, 1, GMACCEL_ZUC_256_MAC, 0x45830c8c},
    {"256-NEA6", "256-NEA6", ZUC_CIPHER, false, 32, 16, 0, 1, GMACCEL_256_NEA6, 0xc71be08a},
    {"256-NIA6", "256-NIA6", ZUC_MAC, false, 32, 16, 16, 1, GMACCEL_256_NIA6, 0x3df49955},
    {"256-NCA6", "256-NCA6", ZUC_AEAD, false, 32, 16, 16, 1, GMACCEL_256_NCA6, 0x4fa6ad9c},
};
const size_t bench_nalgorithms = GM_COUNT(bench_algorithms);

/* Calls take their keys and IVs in turn from a pool, so that making them is not timed. The output starts half a page
 * from the input: a CPU stalls loads whose low address bits match a recent store's. */
enum { POOL = 256, SECRET_LEN = 32, BUFFER_LEN = 2 * BENCH_MAX_LEN, HALF_PAGE = 2048, LINE = 64 };

static struct {
    _Alignas(LINE) uint8_t in[BUFFER_LEN + HALF_PAGE];
    uint8_t out[BUFFER_LEN], keys[POOL][SECRET_LEN], ivs[POOL][SECRET_LEN];
} data;

static const uint8_t *keys[POOL + BENCH_MAX_PACKETS], *ivs[POOL + BENCH_MAX_PACKETS], *one_key[BENCH_MAX_PACKETS];
static uint32_t mix[BENCH_MAX_PACKETS];

const uint8_t *const bench_in = data.in;
uint8_t *const bench_out = data.out;

static uint8_t random_byte(void)
{
    static uint32_t state = 1;

    state = state * 1664525 + 1013904223;
    return (uint8_t)(state >> 24);
}

static void fill(uint8_t *p, size_t len)
{
    for (size_t i = 0; i < len; i++)
        p[i] = random_byte();
}

/* One IV suits everyone. Its first 16 bytes are what EEA3 and EIA3 make of its first 5, and are a valid IV of the
 * 256-bit 3GPP algorithms too. */
static void make_iv(uint8_t iv[SECRET_LEN])
{
    fill(iv, SECRET_LEN);
    iv[0] = 0;
    iv[1] &= 63;
    memset(iv + 4, 0, 4);
    memcpy(iv + 8, iv, 8);
}

void bench_make_data(void)
{
    for (size_t i = 0; i < POOL; i++) {
        fill(data.keys[i], SECRET_LEN);
        make_iv(data.ivs[i]);
    }
    fill(data.in, BUFFER_LEN);
    for (size_t i = 0; i < GM_COUNT(keys); i++) {
        keys[i] = data.keys[i % POOL];
        ivs[i] = data.ivs[i % POOL];
    }
    for (size_t i = 0; i < BENCH_MAX_PACKETS; i++) {
        size_t twelfth = 12 * i / BENCH_MAX_PACKETS, other = random_byte() % (i + 1);

        mix[i] = mix[other];
        mix[other] = twelfth < 7 ? 40 : twelfth < 11 ? 576 : 1500;
        one_key[i] = data.keys[0];
    }
}

const bench_algorithm *bench_algorithm_named(const char *name)
{
    for (size_t i = 0; i < bench_nalgorithms; i++)
        if (strcmp(bench_algorithms[i].name, name) == 0)
            return &bench_algorithms[i];
    bench_die("no algorithm is named %s", name);
}

const char *bench_framing_name(bench_framing framing)
{
    return framing == STREAM ? "stream" : framing == PACKET ? "new IV" : "new key";
}

size_t bench_round_up(size_t len, size_t unit_len)
{
    return (len + unit_len - 1) / unit_len * unit_len;
}

bench_job bench_job_of(const bench_algorithm *algorithm, bench_framing framing, size_t len, size_t npackets)
{
    bench_framing usual = algorithm->mode <= OFB ? STREAM : PACKET;
    bench_job job = {.algorithm = algorithm,
                     .framing = framing == USUAL ? usual : framing,
                     .len = bench_round_up(len, algorithm->unit_len),
                     .npackets = npackets};
    size_t at = 0;

    for (size_t i = 0; i < npackets; i++) {
        job.lens[i] = len == BENCH_MIX ? mix[i] : (uint32_t)job.len;
        job.at[i] = (uint32_t)at;
        job.total_len += job.lens[i];
        at += bench_round_up(job.lens[i] + algorithm->tag_len, LINE);
    }
    if (at > BUFFER_LEN)
        bench_die("%zu packets of %zu bytes do not fit the buffer", npackets, len);
    return job;
}

bench_job bench_known_job(const bench_algorithm *algorithm)
{
    return bench_job_of(algorithm, PACKET, 96, 1);
}

const uint8_t *const *bench_keys(const bench_job *job, size_t call)
{
    return job->framing == KEYED ? keys + call * job->npackets % POOL : one_key;
}

const uint8_t *const *bench_ivs(const bench_job *job, size_t call)
{
    return ivs + call * job->npackets % POOL;
}

uint32_t bench_digest(uint32_t digest, const bench_job *job)
{
    size_t tag_len = job->framing == STREAM ? 0 : job->algorithm->tag_len;

    for (size_t i = 0; i < job->npackets; i++) {
        size_t len = (job->algorithm->mode == ZUC_MAC ? 0 : job->lens[i]) + tag_len;

        for (size_t j = 0; j < len; j++)
            digest = (digest ^ bench_out[job->at[i] + j]) * 16777619;
    }
    return digest;
}

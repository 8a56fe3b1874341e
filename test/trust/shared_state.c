/* Threads, fork, several library contexts and unloading: nothing is shared but what is read-only. */
#include <dlfcn.h>
#include <limits.h>
#include <openssl/provider.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gmaccel.h"
#include "support/check.h"
#include "support/data.h"
#include "support/host.h"

/* Long enough for the kernels that build tables on first use. */
enum { NTHREADS = 8, PIECE_LEN = 8192, NPACKETS = 20, PACKET_LEN = 200 };

static uint8_t key[EVP_MAX_KEY_LENGTH], data[PIECE_LEN];
static const uint8_t IV[16] = {0, 1, 2, 3};

/* Every algorithm of a host, in mid-message. */
typedef struct streams {
    EVP_CIPHER_CTX *ciphers[HOST_MAX_ALGORITHMS];
    EVP_MAC_CTX *macs[HOST_MAX_ALGORITHMS];
} streams;

/* Functions that threads call report failure as a hash of 0, since only the test's own thread may fail a test. */
static uint64_t mix(uint64_t hash, bool ok, const uint8_t *bytes, size_t len)
{
    return ok && hash ? hash_bytes(hash, bytes, len) | 1 : 0;
}

static bool start_streams(streams *s, const test_host *host)
{
    OSSL_PARAM iv[] = {OSSL_PARAM_octet_string("iv", (void *)IV, sizeof IV), OSSL_PARAM_END};
    uint8_t out[64];
    int len;
    bool ok = true;

    *s = (streams){0};
    for (size_t i = 0; i < host->nciphers && ok; i++) {
        int mode = EVP_CIPHER_get_mode(host->ciphers[i]);

        s->ciphers[i] = EVP_CIPHER_CTX_new();
        ok = EVP_EncryptInit_ex2(s->ciphers[i], host->ciphers[i], key, IV, NULL) &&
             (mode == EVP_CIPH_CCM_MODE || EVP_EncryptUpdate(s->ciphers[i], out, &len, data, 21));
    }
    for (size_t i = 0; i < host->nmacs && ok; i++) {
        s->macs[i] = EVP_MAC_CTX_new(host->macs[i]);
        ok = EVP_MAC_init(s->macs[i], key, strstr(EVP_MAC_get0_name(host->macs[i]), "256") ? 32 : 16, iv) &&
             EVP_MAC_update(s->macs[i], data, 21);
    }
    return ok;
}

static void free_streams(streams *s)
{
    for (size_t i = 0; i < HOST_MAX_ALGORITHMS; i++) {
        EVP_CIPHER_CTX_free(s->ciphers[i]);
        EVP_MAC_CTX_free(s->macs[i]);
    }
}

/* Finishes a copy of each stream, and returns a hash of all that came out. */
static uint64_t finish_copies(const streams *s)
{
    uint8_t out[PIECE_LEN + 2 * EVP_MAX_BLOCK_LENGTH];
    uint64_t hash = 1;

    for (size_t i = 0; s->ciphers[i]; i++) {
        EVP_CIPHER_CTX *copy = EVP_CIPHER_CTX_new();
        int len = 0, final_len = 0;
        bool ok = EVP_CIPHER_CTX_copy(copy, s->ciphers[i]) && EVP_EncryptUpdate(copy, out, &len, data, PIECE_LEN) &&
                  EVP_EncryptFinal_ex(copy, out + len, &final_len);

        hash = mix(hash, ok, out, (size_t)len + (size_t)final_len);
        EVP_CIPHER_CTX_free(copy);
    }
    for (size_t i = 0; s->macs[i]; i++) {
        EVP_MAC_CTX *copy = EVP_MAC_CTX_dup(s->macs[i]);
        size_t len = 0;
        bool ok = copy && EVP_MAC_update(copy, data, PIECE_LEN) && EVP_MAC_final(copy, out, &len, sizeof out);

        hash = mix(hash, ok, out, len);
        EVP_MAC_CTX_free(copy);
    }
    return hash;
}

static uint64_t copy_streams(void *s)
{
    return finish_copies(s);
}

static uint64_t use_host(void *host)
{
    streams s;
    uint64_t hash = start_streams(&s, host) ? finish_copies(&s) : 0;

    free_streams(&s);
    return hash;
}

static uint64_t use_library(void *unused)
{
    uint8_t out[NPACKETS][PACKET_LEN];
    gmaccel_packet packets[NPACKETS];

    (void)unused;
    for (size_t i = 0; i < NPACKETS; i++)
        packets[i] = (gmaccel_packet){key, 16, data + i, 5, data, out[i], 8 * sizeof out[i]};
    return mix(1, gmaccel_zuc(GMACCEL_128_EEA3, 0, packets, NPACKETS, NULL) == GMACCEL_OK, (uint8_t *)out, sizeof out);
}

typedef struct racer {
    pthread_t thread;
    pthread_barrier_t *start;
    uint64_t (*run)(void *);
    void *argument;
    uint64_t hash;
} racer;

static void *run_racer(void *argument)
{
    racer *r = argument;

    (void)pthread_barrier_wait(r->start);
    r->hash = r->run(r->argument);
    return NULL;
}

/* The threads go first, so that theirs is the first use. */
static void race(uint64_t (*run)(void *), void *argument)
{
    racer racers[NTHREADS];
    pthread_barrier_t start;

    check(pthread_barrier_init(&start, NULL, NTHREADS) == 0);
    for (size_t i = 0; i < NTHREADS; i++) {
        racers[i] = (racer){.start = &start, .run = run, .argument = argument};
        check(pthread_create(&racers[i].thread, NULL, run_racer, &racers[i]) == 0);
    }
    for (size_t i = 0; i < NTHREADS; i++)
        check(pthread_join(racers[i].thread, NULL) == 0);
    check(pthread_barrier_destroy(&start) == 0);

    uint64_t alone = run(argument);

    for (size_t i = 0; i < NTHREADS; i++)
        check(alone && racers[i].hash == alone);
}

static void library_from_first_use(void **state)
{
    (void)state;
    race(use_library, NULL);
}

static void threads_share_a_provider_and_copy_one_context(void **state)
{
    (void)state;
    for (size_t i = 0; i < gm_nbackends; i++) {
        if (!gm_backend_usable(&gm_backends[i]))
            continue;

        test_host *host = host_open(&gm_backends[i]);
        streams s;

        race(use_host, host);
        check(start_streams(&s, host));
        race(copy_streams, &s);
        free_streams(&s);
        host_close(host);
    }
}

static void fork_in_mid_stream(void **state)
{
    test_host *host = host_open(NULL);
    uint64_t expected = use_host(host);
    streams s;
    int status;

    (void)state;
    check(expected && start_streams(&s, host));

    pid_t child = fork();
    bool same = finish_copies(&s) == expected;

    if (child == 0)
        _exit(!same);
    check(same && child > 0 && waitpid(child, &status, 0) == child && status == 0);
    free_streams(&s);
    host_close(host);
}

static bool generate_iv(const test_host *host, uint8_t iv[12])
{
    EVP_CIPHER_CTX *ctx = EVP_CIPHER_CTX_new();
    int len;
    bool ok = EVP_EncryptInit_ex2(ctx, host_cipher(host, "SM4-GCM"), key, NULL, NULL) &&
              EVP_EncryptUpdate(ctx, NULL, &len, data, 1) && EVP_CIPHER_CTX_get_original_iv(ctx, iv, 12);

    EVP_CIPHER_CTX_free(ctx);
    return ok;
}

static void parent_and_child_generate_different_ivs(void **state)
{
    test_host *host = host_open(NULL);
    uint8_t iv[12], childs[12];
    int channel[2];

    (void)state;
    check(generate_iv(host, iv) && pipe(channel) == 0);

    pid_t child = fork();
    bool ok = generate_iv(host, iv);

    if (child == 0)
        _exit(!ok || write(channel[1], iv, sizeof iv) < 0);
    check(close(channel[1]) == 0);
    check(ok && read(channel[0], childs, sizeof childs) == sizeof childs && memcmp(iv, childs, sizeof iv) != 0);
    check(waitpid(child, NULL, 0) == child && close(channel[0]) == 0);
    host_close(host);
}

static void one_library_context_outlives_another(void **state)
{
    (void)state;
    for (size_t leaving = 0; leaving < 2; leaving++) {
        test_host *hosts[] = {host_open(best_backend()), host_open(portable_backend())}, *staying = hosts[!leaving];
        uint64_t expected = use_host(hosts[leaving]);
        streams s;

        check_buildinfo(hosts[0]->gmaccel, best_backend());
        check(expected && start_streams(&s, staying));
        host_close(hosts[leaving]);
        check_buildinfo(staying->gmaccel, staying->backend);
        check(finish_copies(&s) == expected && use_host(staying) == expected);
        free_streams(&s);
        host_close(staying);
    }
}

static bool module_is_mapped(void)
{
    char path[PATH_MAX];

    (void)snprintf(path, sizeof path, "%s/gmaccel.so", module_dir());

    void *module = dlopen(path, RTLD_NOW | RTLD_NOLOAD);

    return module && dlclose(module) == 0;
}

static void unloads_and_loads_again(void **state)
{
    uint64_t hashes[2];

    (void)state;
    for (size_t i = 0; i < 2; i++) {
        test_host *host = host_open(NULL);

        hashes[i] = use_host(host);
        check(module_is_mapped());
        host_close(host);
        check(!module_is_mapped());
    }
    check(hashes[0] && hashes[0] == hashes[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(library_from_first_use),
        cmocka_unit_test(threads_share_a_provider_and_copy_one_context),
        cmocka_unit_test(fork_in_mid_stream),
        cmocka_unit_test(parent_and_child_generate_different_ivs),
        cmocka_unit_test(one_library_context_outlives_another),
        cmocka_unit_test(unloads_and_loads_again),
    };

    random_bytes(key, sizeof key);
    random_bytes(data, sizeof data);
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}

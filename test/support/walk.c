#include "walk.h"

#include <stdlib.h>

#include <openssl/err.h>

#include "data.h"
#include "host.h"

enum { MAX_TESTS = 64 };

static const gm_backend *current_backend;
static test_host *current_host;

static bool listed(const char *name, const char *list)
{
    for (; *list; list += strspn(list, ",")) {
        size_t len = strcspn(list, ",");

        if (len == strlen(name) && memcmp(list, name, len) == 0)
            return true;
        list += len;
    }
    return false;
}

bool backend_runs(const gm_backend *backend)
{
    const char *list = getenv("GMACCEL_TEST_BACKENDS"), *obstacle = NULL;

    if (!gm_backend_usable(backend))
        obstacle = "this CPU cannot run it";
    else if (list && *list && !listed(backend->name, list))
        obstacle = "not in GMACCEL_TEST_BACKENDS";
    if (obstacle)
        print_message("[  SKIPPED ] back end %s: %s\n", backend->name, obstacle);
    return !obstacle;
}

static int open_host(void **state)
{
    (void)state;
    current_host = host_open(current_backend);
    return 0;
}

static int close_host(void **state)
{
    (void)state;
    if (current_host)
        host_close(current_host);
    current_host = NULL;
    return 0;
}

static void run_with_host(void **state)
{
    const struct CMUnitTest *test = *state;
    void *host = current_host;

    random_restart();
    test->test_func(&host);
    check(ERR_peek_error() == 0);
    forget_case();
}

/* A case is still under way here only if the test crashed or one of cmocka's own assertions failed. */
static int end_test(void **state)
{
    (void)state;
    report_case();
    ERR_clear_error();
    return 0;
}

int run_on_backend(const gm_backend *backend, const struct CMUnitTest *tests, size_t ntests)
{
    struct CMUnitTest wrapped[MAX_TESTS];

    check(ntests <= MAX_TESTS);
    for (size_t i = 0; i < ntests; i++)
        wrapped[i] = (struct CMUnitTest){tests[i].name, run_with_host, NULL, end_test, (void *)&tests[i]};
    current_backend = backend;
    print_message("back end %s\n", backend->name);
    return _cmocka_run_group_tests(backend->name, wrapped, ntests, open_host, close_host) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int run_on_every_backend(const struct CMUnitTest *tests, size_t ntests)
{
    size_t nrun = 0, nfailed = 0;

    for (size_t i = 0; i < gm_nbackends; i++) {
        if (backend_runs(&gm_backends[i])) {
            nrun++;
            nfailed += run_on_backend(&gm_backends[i], tests, ntests) != EXIT_SUCCESS;
        }
    }
    if (nrun == 0)
        return EXIT_SKIPPED;
    return nfailed ? EXIT_FAILURE : EXIT_SUCCESS;
}

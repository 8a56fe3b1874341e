/* Running tests on every row of the back-end table. GMACCEL_TEST_BACKENDS=a,b keeps only those rows. */
#ifndef TEST_WALK_H
#define TEST_WALK_H

#include "backend.h"
#include "check.h"

/* False, after reporting it as skipped, for a back end that this CPU lacks or that the setting leaves out. */
bool backend_runs(const gm_backend *backend);

/* These return an exit status. Each test's *state is a test_host on the back end. Tests have no set-up or teardown of
 * their own, start from the same random numbers, and must leave the error queue empty. */
int run_on_backend(const gm_backend *backend, const struct CMUnitTest *tests, size_t ntests);
int run_on_every_backend(const struct CMUnitTest *tests, size_t ntests);

#endif

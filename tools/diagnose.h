/* Says what is wrong, and which lines put it right.
 *
 * OpenSSL merges sections of one name and lets the last value win, so every cure is lines to add at the end of the
 * file. They alone are indented by four spaces. */
#ifndef GM_DIAGNOSE_H
#define GM_DIAGNOSE_H

#include "config.h"
#include "host.h"

/* For a file that OpenSSL could not read or apply, with its errors still queued. */
void diagnose_rejected(const config *file);

/* For a file that is applied; `gmaccel` is NULL if it did not load. Returns whether all is well. */
bool diagnose(const config *file, const OSSL_PROVIDER *gmaccel);

/* Mentions what works but may not be as intended. */
void diagnose_warnings(const config *file, host_speeds speeds);

#endif

/* OpenSSL discards the errors of a provider that a configuration file activates, but not those of an explicit load. */
#ifndef GM_TRIAL_H
#define GM_TRIAL_H

#include "config.h"

/* Loads gmaccel explicitly, in a library context of its own, with the settings of its section followed by
 * `more_lines`. Afterwards the error queue holds that load's errors and no others. */
bool trial_load(const config *file, const char *more_lines);

#endif

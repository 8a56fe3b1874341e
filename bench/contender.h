/* Those who do the jobs: gmaccel by each of its interfaces, the peers, and the papers' methods. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include "job.h"

typedef struct bench_contender {
    const char *name;
    /* Returns a state that holds the first key and IV, or NULL if the contender cannot do this job. */
    void *(*open)(const struct bench_contender *self, const bench_job *job);
    /* Makes the job's call number `call`. False if that failed. */
    bool (*run)(void *state, const bench_job *job, size_t call);
    void (*close)(void *state);
    void *detail;
    bool ours;
} bench_contender;

/* Those that can run here, in the order of their entry. */
extern bench_contender bench_contenders[];
extern size_t bench_ncontenders;

/* gmaccel through EVP: the back end under test, and the portable one, with which all output is compared. */
extern const bench_contender *bench_subject, *bench_reference;

const bench_contender *bench_enter(bench_contender contender);

/* NULL if it cannot run here. */
const bench_contender *bench_contender_named(const char *name);

/* Each of these enters its contenders and prints a line about them. */

/* Every usable back end under its own name, "pipeline", and OpenSSL's "default". */
void bench_enter_evp(const char *module_dir, const char *backend);
void bench_leave_evp(void);

/* libgmaccel: "library" takes all of a job's packets at once, and "library/1" one at a time. */
void bench_enter_library(const char *backend);

void bench_enter_gcrypt(void);

/* "ipsec-mb/1" and "ipsec-mb/N", its direct calls, and "ipsec-mb/jobs" and "ipsec-mb/burst". */
void bench_enter_ipsec_mb(void);

void bench_enter_baselines(void);

#endif

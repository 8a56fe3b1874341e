/*
 * Checking and timing. A trial is one contender doing one job.
 *
 * A table is written as if its figures were known, and is drawn twice. The first time, with the output muted,
 * bench_time() collects the trials and checks each one's output. They are then timed together, and the second drawing
 * prints the results.
 */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include <stdio.h>

#include "contender.h"

/* The core's clock while the trials ran. */
extern double bench_hertz;

/* The seconds that a call takes. NaN if the contender is NULL or cannot do the job. Wrong output ends the program. */
double bench_time(const bench_contender *contender, const bench_job *job);

size_t bench_count_trials(void);

/* Times the trials for about so long, or until more samples would add nothing. Returns the samples taken of each. */
size_t bench_run_trials(const char *table, double seconds);

void bench_write_csv_heading(FILE *csv);
void bench_write_csv(FILE *csv, const char *table, const char *cpu);
void bench_forget_trials(void);

#endif

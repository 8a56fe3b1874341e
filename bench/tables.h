/* The tables, and the command line's choice of their rows. trial.h says how a table is drawn. */
#ifndef BENCH_TABLES_H
#define BENCH_TABLES_H

#include "report.h"
#include "trial.h"

enum { BENCH_MAX_CHOICES = 16 };

/* An empty list chooses everything. */
typedef struct {
    const char *names[BENCH_MAX_CHOICES];
    size_t lens[BENCH_MAX_CHOICES];
    size_t nnames, nlens;
    bench_framing framing; /* of the sizes table and the sweep */
    bool one_backend;
} bench_choice;

bool bench_name_chosen(const bench_choice *choice, const bench_algorithm *algorithm);
bool bench_len_chosen(const bench_choice *choice, size_t len);

void bench_draw_targets(const bench_choice *choice);
void bench_draw_papers(const bench_choice *choice);
void bench_draw_sizes(const bench_choice *choice);
void bench_draw_sweep(const bench_choice *choice);
void bench_draw_batches(const bench_choice *choice);

#endif

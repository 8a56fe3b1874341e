/* Standard output is Markdown whose tables also line up in a terminal. Everything else goes to standard error. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include <stdbool.h>
#include <stddef.h>

#define BENCH_PRINTF __attribute__((format(printf, 1, 2)))

/* While this is set, nothing reaches standard output. */
extern bool bench_muted;

BENCH_PRINTF void bench_print(const char *format, ...);

/* Starts a table. `headings` are separated by '|'; more may follow as cells. Its first nleft columns hold text, and the
 * others figures. */
void bench_table(size_t nleft, const char *headings);
void bench_row(void);
BENCH_PRINTF void bench_cell(const char *format, ...);

/* A cell with a dash in place of a NaN. */
void bench_figure(double value, int decimals);

/* Prints the table, unless it has only headings. */
void bench_table_end(void);

/* A fraction of 1 ends the display. */
void bench_progress(const char *what, double fraction);

/* Prints the message and OpenSSL's errors, and exits with status 1. */
BENCH_PRINTF _Noreturn void bench_die(const char *format, ...);

/* Zeroed memory, aligned to a cache line, for free(). */
void *bench_allocate(size_t size);

#endif

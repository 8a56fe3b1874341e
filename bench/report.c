#include "report.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <openssl/err.h>

enum { MAX_ROWS = 512, MAX_COLUMNS = 20, MAX_CELL_LEN = 64, MIN_WIDTH = 3, LINE = 64 };

bool bench_muted;

static char cells[MAX_ROWS][MAX_COLUMNS][MAX_CELL_LEN];
static struct {
    size_t row, column, ncolumns, nleft;
    int widths[MAX_COLUMNS];
} table;

void bench_print(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (!bench_muted)
        vprintf(format, args);
    va_end(args);
}

void bench_table(size_t nleft, const char *headings)
{
    memset(&table, 0, sizeof table);
    table.nleft = nleft;
    while (*headings) {
        int len = (int)strcspn(headings, "|");

        bench_cell("%.*s", len, headings);
        headings += len + (headings[len] == '|');
    }
}

void bench_row(void)
{
    if (table.row == 0)
        table.ncolumns = table.column;
    if (++table.row == MAX_ROWS)
        bench_die("a table has too many rows");
    memset(cells[table.row], 0, sizeof cells[0]);
    table.column = 0;
}

void bench_cell(const char *format, ...)
{
    va_list args;
    int width;

    if (table.column == MAX_COLUMNS)
        bench_die("a table has too many columns");
    va_start(args, format);
    width = vsnprintf(cells[table.row][table.column], MAX_CELL_LEN, format, args);
    va_end(args);
    width = width < MIN_WIDTH ? MIN_WIDTH : width;
    if (width > table.widths[table.column])
        table.widths[table.column] = width;
    table.column++;
}

void bench_figure(double value, int decimals)
{
    if (isnan(value))
        bench_cell("-");
    else
        bench_cell("%.*f", decimals, value);
}

static void print_row(size_t row)
{
    for (size_t i = 0; i < table.ncolumns; i++)
        bench_print("| %*s ", i < table.nleft ? -table.widths[i] : table.widths[i], cells[row][i]);
    bench_print("|\n");
}

void bench_table_end(void)
{
    char dashes[MAX_CELL_LEN];

    if (table.row == 0)
        return;
    memset(dashes, '-', sizeof dashes);
    bench_print("\n");
    print_row(0);
    for (size_t i = 0; i < table.ncolumns; i++)
        bench_print("|-%.*s%c", table.widths[i], dashes, i < table.nleft ? '-' : ':');
    bench_print("|\n");
    for (size_t row = 1; row <= table.row; row++)
        print_row(row);
}

/* A terminal gets a running figure, and a log one line for each quarter. */
void bench_progress(const char *what, double fraction)
{
    static int shown = -1;
    bool terminal = isatty(STDERR_FILENO);
    int step = terminal ? 1 : 25, percent = (int)(100 * fraction) / step * step;

    fflush(stdout);
    if (percent >= 100 && terminal)
        fputs("\r\033[K", stderr);
    else if (percent < 100 && percent != shown)
        fprintf(stderr, terminal ? "\r%s: %d%%" : "%s: %d%%\n", what, percent);
    shown = percent;
}

void bench_die(const char *format, ...)
{
    va_list args;

    fflush(stdout);
    fputs("gmaccel-bench: ", stderr);
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    ERR_print_errors_fp(stderr);
    exit(1);
}

void *bench_allocate(size_t size)
{
    void *p;

    if (posix_memalign(&p, LINE, size))
        bench_die("out of memory");
    return memset(p, 0, size);
}

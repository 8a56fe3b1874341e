#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/err.h>

static char current_case[256];

void describe_case(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    (void)vsnprintf(current_case, sizeof current_case, format, args);
    va_end(args);
}

void report_case(void)
{
    if (current_case[0])
        print_error("in the case: %s\n", current_case);
    forget_case();
}

void forget_case(void)
{
    current_case[0] = '\0';
}

void check_failed(const char *file, int line, const char *what)
{
    print_error("%s:%d: failed: %s\n", file, line, what);
    report_case();
    ERR_print_errors_fp(stderr);
    _fail(file, line);
    abort();
}

void check_bytes_at(const char *file, int line, const void *got, const void *expected, size_t len)
{
    const uint8_t *a = got, *b = expected;
    size_t i = 0;

    if (len == 0 || memcmp(a, b, len) == 0)
        return;
    while (a[i] == b[i])
        i++;
    print_error("byte %zu of %zu is %02x, not %02x\n", i, len, a[i], b[i]);
    check_failed(file, line, "the bytes are as expected");
}

void check_ok_at(const char *file, int line, const char *call, int result)
{
    if (result > 0 && ERR_peek_error() == 0)
        return;
    if (result > 0)
        print_error("the call succeeded, but left an error\n");
    check_failed(file, line, call);
}

void check_refused_at(const char *file, int line, const char *call, int result, int reason, const char *text)
{
    const char *data = "";
    unsigned long error = ERR_peek_error_data(&data, NULL);

    if (result > 0 || ERR_GET_LIB(error) != ERR_LIB_PROV || ERR_GET_REASON(error) != reason || !strstr(data, text)) {
        print_error("expected reason %d with \"%s\"; got result %d, reason %d with \"%s\"\n", reason, text, result,
                    ERR_GET_REASON(error), data);
        check_failed(file, line, call);
    }
    ERR_clear_error();
}

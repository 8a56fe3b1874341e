/* cmocka, and checks that say which case of a sweep failed. */
#ifndef TEST_CHECK_H
#define TEST_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The exit status that meson reports as a skip. */
enum { EXIT_SKIPPED = 77 };

/* Names the case under way, for any failure that follows. */
__attribute__((format(printf, 1, 2))) void describe_case(const char *format, ...);

/* Prints the case under way, if there is one, and forgets it. */
void report_case(void);
void forget_case(void);

/* Fails the running test, showing the case and OpenSSL's error queue. For the test's own thread only. */
_Noreturn void check_failed(const char *file, int line, const char *what);

void check_bytes_at(const char *file, int line, const void *got, const void *expected, size_t len);
void check_ok_at(const char *file, int line, const char *call, int result);
void check_refused_at(const char *file, int line, const char *call, int result, int reason, const char *text);

#define check(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define check_bytes(got, expected, len) check_bytes_at(__FILE__, __LINE__, got, expected, len)

/* An OpenSSL call succeeds, and leaves the error queue empty. */
#define check_ok(call) check_ok_at(__FILE__, __LINE__, #call, call)

/* An OpenSSL call fails with this PROV_R_ reason and a text that contains `text`. Empties the error queue. */
#define check_refused(call, reason, text) check_refused_at(__FILE__, __LINE__, #call, call, reason, text)

#endif

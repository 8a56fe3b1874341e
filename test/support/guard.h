/* Memory between two pages that fault when touched. */
#ifndef TEST_GUARD_H
#define TEST_GUARD_H

#include <stddef.h>
#include <stdint.h>

typedef struct guarded {
    uint8_t *start, *end;
} guarded;

typedef enum { GUARD_BEFORE, GUARD_AFTER, GUARD_NSIDES } guard_side;

guarded guarded_new(size_t capacity);
void guarded_free(guarded region);

/* len bytes that touch the guard page on that side. They are a copy of `bytes` unless that is NULL. */
uint8_t *guarded_place(guarded region, guard_side side, const uint8_t *bytes, size_t len);

#endif

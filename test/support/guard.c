#include "guard.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

static size_t page_len(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

guarded guarded_new(size_t capacity)
{
    size_t page = page_len(), len = (capacity / page + 1) * page;
    uint8_t *map = mmap(NULL, len + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    check(map != MAP_FAILED);
    check(mprotect(map + page, len, PROT_READ | PROT_WRITE) == 0);
    return (guarded){map + page, map + page + len};
}

void guarded_free(guarded region)
{
    check(munmap(region.start - page_len(), (size_t)(region.end - region.start) + 2 * page_len()) == 0);
}

uint8_t *guarded_place(guarded region, guard_side side, const uint8_t *bytes, size_t len)
{
    check(len <= (size_t)(region.end - region.start));
    uint8_t *place = side == GUARD_BEFORE ? region.start : region.end - len;

    if (bytes)
        memcpy(place, bytes, len);
    return place;
}

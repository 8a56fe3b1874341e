#include "contender.h"

#include "report.h"

enum { MAX_CONTENDERS = 32 };

bench_contender bench_contenders[MAX_CONTENDERS];
size_t bench_ncontenders;
const bench_contender *bench_subject, *bench_reference;

const bench_contender *bench_enter(bench_contender contender)
{
    if (bench_ncontenders == MAX_CONTENDERS)
        bench_die("too many contenders");
    bench_contenders[bench_ncontenders] = contender;
    return &bench_contenders[bench_ncontenders++];
}

const bench_contender *bench_contender_named(const char *name)
{
    for (size_t i = 0; i < bench_ncontenders; i++)
        if (strcmp(bench_contenders[i].name, name) == 0)
            return &bench_contenders[i];
    return NULL;
}

#include <fnmatch.h>

#include "tables.h"

/* A name with a wildcard, or one that is some algorithm's in full, must match whole. Any other may be a part. */
static bool matches(const char *wanted, const char *name)
{
    bool whole = strpbrk(wanted, "*?[") != NULL;

    for (size_t i = 0; i < bench_nalgorithms; i++)
        whole |= fnmatch(wanted, bench_algorithms[i].name, FNM_CASEFOLD) == 0;
    return whole ? fnmatch(wanted, name, FNM_CASEFOLD) == 0 : strcasestr(name, wanted) != NULL;
}

bool bench_name_chosen(const bench_choice *choice, const bench_algorithm *algorithm)
{
    for (size_t i = 0; i < choice->nnames; i++)
        if (matches(choice->names[i], algorithm->name))
            return true;
    return choice->nnames == 0;
}

/* 1500 also chooses 1504, which stands for it in whole blocks. */
bool bench_len_chosen(const bench_choice *choice, size_t len)
{
    for (size_t i = 0; i < choice->nlens; i++)
        if (len == choice->lens[i] || len == bench_round_up(choice->lens[i], 16))
            return true;
    return choice->nlens == 0;
}

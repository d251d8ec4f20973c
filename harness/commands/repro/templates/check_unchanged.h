#pragma once

#include "views.h"

/* ---- Check: a view keeps its bits ---- */

typedef struct {
    const View *before, *after;
} Unchanged;

static void check_unchanged(Run *run, Unchanged check)
{
    for (size_t k = 0; k < elements_in(check.after); k++) {
        uint64_t old = element(run->before, check.before, k);
        if (element(run->after, check.after, k) != old)
            wrong(run, check.after, k, "it must stay ", show(type_in(run, check.before), old).text);
    }
}

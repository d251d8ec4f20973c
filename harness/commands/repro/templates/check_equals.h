#pragma once

#include "tolerance.h"

/* ---- Check: a view holds what a file does ---- */

typedef struct {
    const View *output;
    const char *expected;
    Tolerance tolerance;
} Equals;

static void check_equals(Run *run, Equals check)
{
    Type type = type_in(run, check.output);
    uint64_t *expected = read_elements(check.expected, type, elements_in(check.output));

    for (size_t k = 0; k < elements_in(check.output); k++) {
        if (!is_within(check.tolerance, type, expected[k], element(run->after, check.output, k)))
            wrong(run, check.output, k, "expected ", show(type, expected[k]).text);
    }
    free(expected);
}

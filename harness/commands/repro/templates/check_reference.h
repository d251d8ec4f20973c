#pragma once

#include "tolerance.h"

/* ---- Check: a view holds what the reference's kernels leave ---- */

typedef struct {
    const View *output, *expected;
    Tolerance tolerance;
} Reference;

static void check_reference(Run *run, Reference check)
{
    const Image *images = run->reference ? run->reference : run->before;
    Type type = type_in(run, check.output);
    size_t count = elements_in(check.output);
    size_t unwritten = 0;

    /* Two kernels that both leave poison agree, and prove nothing. */
    for (size_t k = 0; k < count; k++)
        unwritten += element(images, check.expected, k) ==
                     poison(type, check.expected->buffer, (uint64_t)place(check.expected, k));
    if (unwritten && (is_float(type) || unwritten == count))
        stop(run->faults ? FAULTY : CANNOT_TELL, "the reference leaves outputs unwritten");

    for (size_t k = 0; k < count; k++) {
        uint64_t expected = element(images, check.expected, k);
        if (!is_within(check.tolerance, type, expected, element(run->after, check.output, k)))
            wrong(run, check.output, k, "the reference has ", show(type, expected).text);
    }
}

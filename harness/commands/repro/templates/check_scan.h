#pragma once

#include "fold.h"

/* ---- Check: each output is the fold of its slice's inputs up to it ---- */

typedef struct {
    Op op;
    const View *input, *output;
    bool exclusive;
} Scan;

static void check_scan(Run *run, Scan scan)
{
    Type from = type_in(run, scan.input);
    size_t length = scan.input->length;

    for (size_t first = 0; first < elements_in(scan.input); first += length) {
        Fold fold = identity(scan.op, type_in(run, scan.output));
        for (size_t k = first; k < first + length; k++) {
            if (k > first || !scan.exclusive)
                fold_in(&fold, from, element(run->before, scan.input, k - scan.exclusive));
            if (!allows(run, &fold, element(run->after, scan.output, k)))
                wrong(run, scan.output, k, "expected ", show_fold(&fold).text);
        }
    }
}

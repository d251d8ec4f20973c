#include "core/judges/fold.h"

#include <stdlib.h>

static bool judge_scan_slice(const Scan *scan, uint64_t slice, Mismatches *wrong,
                             Blindness *blindness)
{
    const Evidence *evidence = wrong->evidence;
    Slice input = slice_in(evidence->before, &scan->input, slice);
    Slice output = slice_in(evidence->after, &scan->output, slice);
    Fold fold = fold_start(scan->op, output.type, evidence);

    for (uint64_t i = 0; i < scan->input.length; i++) {
        if (i > 0 || !scan->exclusive)
            fold_add(&fold, input.type, slice_at(&input, i - scan->exclusive));
        uint64_t got = slice_at(&output, i);
        fold_count_blindness(&fold, blindness);
        if (fold_allows(&fold, got))
            continue;
        if (!fold_can_judge(&fold, evidence->outcome))
            return false;
        fold_add_mismatch(&fold, wrong, slice, i, got);
    }
    return fold_can_judge(&fold, evidence->outcome);
}

void judge_scan(const void *settings, const Evidence *evidence)
{
    const Scan *scan = settings;
    Mismatches wrong = mismatches_of(evidence, &scan->output);
    Blindness blindness = {0};

    for (uint64_t slice = 0; slice < scan->input.slices; slice++) {
        if (!judge_scan_slice(scan, slice, &wrong, &blindness))
            break;
    }
    char *what = text_format("is not the %s %s scan", scan->exclusive ? "exclusive" : "inclusive",
                             op_names[scan->op]);
    mismatches_report(&wrong, RULE_WRONG_ELEMENTS, what);
    fold_report_blindness(blindness, &wrong);
    free(what);
}

/* Finds results that depend on timing, as a sum of floats by atomics does. */
#include "core/judges/mismatches.h"

void judge_reproducible(const void *settings, const Evidence *evidence)
{
    const View *view = &((const Region *)settings)->view;
    Mismatches wrong = mismatches_of(evidence, view);

    for (uint64_t slice = 0; evidence->again && slice < view->slices; slice++) {
        Slice got = slice_in(evidence->after, view, slice);
        Slice other = slice_in(evidence->again, view, slice);
        for (uint64_t i = 0; i < view->length; i++) {
            if (slice_at(&got, i) != slice_at(&other, i))
                mismatches_add(&wrong, slice, i, slice_at(&other, i), NULL);
        }
    }
    mismatches_report(&wrong, RULE_UNREPRODUCIBLE, NULL);
}

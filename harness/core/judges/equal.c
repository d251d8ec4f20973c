/* Compares elements with given ones, exactly or within a tolerance. */
#include "core/judges/mismatches.h"

#include <math.h>
#include <sys/param.h>

bool tolerance_allows(const Tolerance *tolerance, const Type *type, uint64_t expected, uint64_t got)
{
    if (type_is_nan(type, expected) || type_is_nan(type, got))
        return type_is_nan(type, expected) && type_is_nan(type, got) && !poison_is_float(type, got);

    uint64_t a = type_rank(type, expected);
    uint64_t b = type_rank(type, got);
    if (a == b)
        return true;

    long double wanted = type_to_real(type, expected);
    long double difference = fabsl(wanted - type_to_real(type, got));
    return isfinite(difference) &&
           (MAX(a, b) - MIN(a, b) <= tolerance->ulps || difference <= tolerance->absolute ||
            difference <= tolerance->relative * fabsl(wanted));
}

static void compare_views(const Comparison *comparison, const HostBuffer *wanted,
                          const Evidence *evidence, const char *what)
{
    const Tolerance *tolerance = &comparison->tolerance;
    const View *view = &comparison->output;
    const Type *type = view->type;
    bool exact = tolerance->absolute == 0 && tolerance->relative == 0 && tolerance->ulps == 0;
    Mismatches wrong = mismatches_of(evidence, view);
    Blindness blindness = {0};

    for (uint64_t slice = 0; slice < view->slices; slice++) {
        Slice right = slice_in(wanted, &comparison->wanted, slice);
        Slice got = slice_in(evidence->after, view, slice);
        for (uint64_t i = 0; i < view->length; i++) {
            uint64_t expected = slice_at(&right, i);
            if (!tolerance_allows(tolerance, type, expected, slice_at(&got, i)))
                mismatches_add(&wrong, slice, i, expected, NULL);
            if (exact || type_to_real(type, expected) == 0 ||
                host_buffer_is_padding(&evidence->after[view->buffer], got.start + i * got.stride))
                continue;
            blindness.nonzero++;
            blindness.blind += tolerance_allows(tolerance, type, expected, 0);
        }
    }
    mismatches_report(&wrong, KIND_MISMATCH, what);
    blindness_report(blindness, &wrong, "the tolerance is as wide as the values, so narrow it");
}

void judge_equal(const void *settings, const Evidence *evidence)
{
    compare_views(settings, evidence->expected, evidence, "is not as expected");
}

void judge_reference(const void *settings, const Evidence *evidence)
{
    compare_views(settings, evidence->reference, evidence, "differs from the reference's");
}

void judge_same(const void *settings, const Evidence *evidence)
{
    compare_views(settings, evidence->after, evidence, "is not as expected");
}

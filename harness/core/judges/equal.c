/* Compares elements with given ones, exactly or within a tolerance. */
#include "core/judges/mismatches.h"

#include <math.h>
#include <stdlib.h>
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

bool comparison_ignores(const Comparison *comparison, const Evidence *evidence, uint64_t k)
{
    const View *marks = &comparison->ignored;
    return marks->type && evidence->expected[marks->buffer].data[k];
}

typedef struct {
    uint64_t rank, i;
} Ranked;

static int by_rank(const void *a, const void *b)
{
    return (((const Ranked *)a)->rank > ((const Ranked *)b)->rank) -
           (((const Ranked *)a)->rank < ((const Ranked *)b)->rank);
}

/* The places of a slice's elements, from the least to the greatest. */
static Ranked *rank_slice(const Slice *slice, uint64_t length)
{
    Ranked *ranked = allocate(length, sizeof *ranked);
    for (uint64_t i = 0; i < length; i++)
        ranked[i] = (Ranked){type_rank(slice->type, slice_at(slice, i)), i};
    qsort(ranked, length, sizeof *ranked, by_rank);
    return ranked;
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
    uint64_t judged = 0;

    for (uint64_t slice = 0; slice < view->slices; slice++) {
        Slice right = slice_in(wanted, &comparison->wanted, slice);
        Slice got = slice_in(evidence->after, view, slice);
        Ranked *right_order = comparison->any_order ? rank_slice(&right, view->length) : NULL;
        Ranked *got_order = comparison->any_order ? rank_slice(&got, view->length) : NULL;
        for (uint64_t k = 0; k < view->length; k++) {
            uint64_t expected = slice_at(&right, right_order ? right_order[k].i : k);
            uint64_t i = got_order ? got_order[k].i : k;
            if (comparison_ignores(comparison, evidence, slice * view->length + k))
                continue;
            judged++;
            if (!tolerance_allows(tolerance, type, expected, slice_at(&got, i)))
                mismatches_add(&wrong, slice, i, expected, got_order ? "with both in order" : NULL);
            if (exact || type_to_real(type, expected) == 0 ||
                host_buffer_is_padding(&evidence->after[view->buffer], got.start + i * got.stride))
                continue;
            blindness.nonzero++;
            blindness.blind += tolerance_allows(tolerance, type, expected, 0);
        }
        free(right_order);
        free(got_order);
    }
    if (!judged && view_count(view))
        outcome_stop(evidence->outcome, GAP_SKIP, "'ignore' leaves no element of '%s' to judge",
                     evidence->after[view->buffer].name);
    mismatches_report(&wrong, RULE_WRONG_ELEMENTS, what);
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

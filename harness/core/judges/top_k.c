/* Sorts a slice stably itself. Any right output differs from the start of that one only in which of
 * the ties it takes, and perhaps in its order. */
#include "core/judges/sort.h"

#include <stdlib.h>

/* What went wrong, from worst to least. A slice adds only to the worst that it has. */
typedef struct {
    Mismatches strangers, intruders, disorder, ties;
} TopFaults;

static Pair *copy_pairs(const Pair *pairs, uint64_t count, int (*order)(const void *, const void *))
{
    Pair *copy = allocate(count, sizeof *copy);
    memcpy(copy, pairs, count * sizeof *copy);
    qsort(copy, count, sizeof *copy, order);
    return copy;
}

/* Adds each of the `count` pairs in `got` that has no pair of its own in `pool`. */
static bool find_unmatched(const SortSlice *subject, const Pair *got, uint64_t count,
                           const Pair *pool, uint64_t pool_count, const char *expected,
                           Mismatches *wrong)
{
    Pair *ours = copy_pairs(got, count, pairs_by_bits);
    Pair *theirs = copy_pairs(pool, pool_count, pairs_by_bits);
    bool has_any = false;
    uint64_t at = 0;

    for (uint64_t i = 0; i < count; i++) {
        while (at < pool_count && pairs_by_bits(&theirs[at], &ours[i]) < 0)
            at++;
        if (at < pool_count && pairs_by_bits(&theirs[at], &ours[i]) == 0) {
            at++;
            continue;
        }
        mismatches_add_text(wrong, subject->slice, ours[i].place, expected, NULL);
        has_any = true;
    }
    free(ours);
    free(theirs);
    return has_any;
}

/* A pair's part of the view in which a fault is shown. */
static uint64_t shown_part(const SortSlice *subject, const Mismatches *wrong, const Pair *pair)
{
    return wrong->view == &subject->sort->sorted_keys ? pair->key : pair->value;
}

static bool find_wrong_ranks(const SortSlice *subject, const Pair *got, const Pair *wanted,
                             uint64_t count, const char *remark, Mismatches *wrong)
{
    bool has_any = false;

    for (uint64_t i = 0; i < count; i++) {
        if (got[i].rank == wanted[i].rank)
            continue;
        mismatches_add(wrong, subject->slice, got[i].place, shown_part(subject, wrong, &wanted[i]),
                       remark);
        has_any = true;
    }
    return has_any;
}

static void find_wrong_ties(const SortSlice *subject, const Pair *got, const Pair *wanted,
                            uint64_t count, Mismatches *wrong)
{
    if (subject->sort->any_order) {
        find_unmatched(subject, got, count, wanted, count, "an earlier one of the ties", wrong);
        return;
    }
    for (uint64_t i = 0; i < count; i++) {
        if (pairs_by_bits(&got[i], &wanted[i]) != 0)
            mismatches_add(wrong, subject->slice, i, shown_part(subject, wrong, &wanted[i]), NULL);
    }
}

static void judge_top_slice(const SortSlice *subject, uint64_t k, TopFaults *faults)
{
    const Sort *sort = subject->sort;
    Pair *wanted = sort_stably(subject);
    Pair *got = allocate(k, sizeof *got);

    for (uint64_t i = 0; i < k; i++)
        got[i] = sort_output(subject, i);
    Pair *ranked = copy_pairs(got, k, pairs_by_rank);
    bool is_wrong =
        find_unmatched(subject, got, k, wanted, subject->length,
                       sort->has_values ? "one that goes with its key, and is taken once"
                                        : "a key of the input, no more often than it is there",
                       &faults->strangers) ||
        find_wrong_ranks(subject, ranked, wanted, k, "with both in order", &faults->intruders) ||
        (!sort->any_order && find_wrong_ranks(subject, got, wanted, k, NULL, &faults->disorder));
    if (!is_wrong && sort->stable && !subject->unordered)
        find_wrong_ties(subject, got, wanted, k, &faults->ties);
    free(wanted);
    free(got);
    free(ranked);
}

void judge_top_k(const void *settings, const Evidence *evidence)
{
    const Sort *sort = settings;
    const View *keys = sort->has_sorted_keys ? &sort->sorted_keys : &sort->sorted_values;
    const View *values = sort->has_values ? &sort->sorted_values : &sort->sorted_keys;
    TopFaults faults = {.strangers = mismatches_of(evidence, values),
                        .intruders = mismatches_of(evidence, keys),
                        .disorder = mismatches_of(evidence, keys),
                        .ties = mismatches_of(evidence, values)};

    for (uint64_t slice = 0; slice < sort->keys.slices; slice++) {
        SortSlice subject = sort_slice(sort, evidence, slice);
        judge_top_slice(&subject, keys->length, &faults);
    }
    mismatches_report(&faults.strangers, RULE_WRONG_ELEMENTS, "is not a selection from the input");
    mismatches_report(&faults.intruders, RULE_WRONG_ELEMENTS,
                      sort->descending ? "does not have the greatest keys"
                                       : "does not have the least keys");
    mismatches_report(&faults.disorder, RULE_WRONG_ELEMENTS,
                      "has the right keys, but not in order");
    mismatches_report(&faults.ties, RULE_REORDERED_TIES,
                      "does not take equal keys in the input's order");
}

/* Says which elements of a wrongly sorted slice are at fault, and what they should be. */
#include "core/judges/sort.h"

#include <stdlib.h>

/* Marks the outputs that are left over when each is matched with an equal input, and returns
 * whether there are any. */
static bool find_strays(const SortSlice *subject, bool keys_only, bool *stray)
{
    uint64_t count = subject->length;
    Pair *have = allocate(2 * count, sizeof(Pair));
    Pair *got = have + count;
    uint64_t matches = 0;

    for (uint64_t i = 0; i < count; i++) {
        have[i] = sort_input(subject, i);
        got[i] = sort_output(subject, i);
        if (keys_only)
            have[i].value = got[i].value = 0;
    }
    qsort(have, count, sizeof(Pair), pairs_by_bits);
    qsort(got, count, sizeof(Pair), pairs_by_bits);
    for (uint64_t i = 0, next = 0; i < count; i++) {
        while (next < count && pairs_by_bits(&have[next], &got[i]) < 0)
            next++;
        bool matched = next < count && pairs_by_bits(&have[next], &got[i]) == 0;
        stray[got[i].place] = !matched;
        next += matched;
        matches += matched;
    }
    free(have);
    return matches < count;
}

/* Returns false if the keys are all there and in order. */
static bool report_keys(const SortSlice *subject, const Pair *wanted, bool *stray,
                        SortFaults *faults)
{
    bool has_keys = subject->sort->has_sorted_keys;
    Mismatches *wrong =
        find_strays(subject, has_keys, stray) ? &faults->lost_keys : &faults->disorder;
    uint64_t before = wrong->count;

    for (uint64_t i = 0; i < subject->length; i++) {
        if (stray[i] && subject->unordered)
            mismatches_add_text(wrong, subject->slice, i, "one of the input's, once", NULL);
        else if (stray[i] || sort_output(subject, i).rank != wanted[i].rank)
            mismatches_add(wrong, subject->slice, i, has_keys ? wanted[i].key : wanted[i].value,
                           stray[i] ? "the input has no more of these" : NULL);
    }
    return wrong->count > before;
}

static void report_values(const SortSlice *subject, const Pair *wanted, const bool *stray,
                          Mismatches *wrong)
{
    for (uint64_t i = 0; i < subject->length; i++) {
        bool tied = (i > 0 && wanted[i - 1].rank == wanted[i].rank) ||
                    (i + 1 < subject->length && wanted[i + 1].rank == wanted[i].rank);
        if (stray[i] && tied)
            mismatches_add_text(wrong, subject->slice, i, "a value that came with this key, once",
                                NULL);
        else if (stray[i])
            mismatches_add(wrong, subject->slice, i, wanted[i].value, NULL);
    }
}

static void report_instability(const SortSlice *subject, const Pair *wanted, Mismatches *wrong)
{
    for (uint64_t i = 0; i < subject->length; i++) {
        Pair got = sort_output(subject, i);
        if (pairs_by_bits(&got, &wanted[i]) == 0)
            continue;
        char *remark =
            text_format("the key is %s", type_format(subject->keys.type, wanted[i].key).text);
        mismatches_add(wrong, subject->slice, i,
                       subject->sort->has_values ? wanted[i].value : wanted[i].key, remark);
        free(remark);
    }
}

static void explain_slice(const SortSlice *subject, SortFault fault, SortFaults *faults)
{
    Pair *wanted = sort_stably(subject);
    bool *stray = allocate(subject->length, sizeof(bool));

    if (fault == SORT_UNSTABLE)
        report_instability(subject, wanted, &faults->instability);
    else if (!report_keys(subject, wanted, stray, faults) && find_strays(subject, false, stray))
        report_values(subject, wanted, stray, &faults->lost_values);
    free(stray);
    free(wanted);
}

static void judge_slice(const SortSlice *subject, SortFaults *faults)
{
    /* An exact verdict takes O(n log n) time and about 100 bytes an element. */
    const uint64_t least_screened = 1024;
    const uint64_t most_judged_exactly = 1 << 26;

    if (subject->length >= most_judged_exactly) {
        sort_judge_long(subject, faults);
    } else if (subject->length < least_screened || !sort_judge_long(subject, NULL)) {
        SortFault fault = sort_find_fault(subject);
        if (fault != SORT_RIGHT)
            explain_slice(subject, fault, faults);
    }
}

void judge_sort(const void *settings, const Evidence *evidence)
{
    const Sort *sort = settings;
    bool has_keys = sort->has_sorted_keys;
    Mismatches keys = mismatches_of(evidence, has_keys ? &sort->sorted_keys : &sort->sorted_values);
    Mismatches values = sort->has_values ? mismatches_of(evidence, &sort->sorted_values) : keys;
    SortFaults faults = {keys, keys, values, values};
    char *disorder = text_format("%s in %s order", has_keys ? "is not" : "does not put the keys",
                                 sort->descending ? "descending" : "ascending");

    for (uint64_t slice = 0; slice < sort->keys.slices; slice++) {
        SortSlice subject = sort_slice(sort, evidence, slice);
        judge_slice(&subject, &faults);
    }
    mismatches_report(&faults.lost_keys, RULE_WRONG_ELEMENTS,
                      has_keys ? "has lost keys, or gained others"
                               : "does not have each position once");
    mismatches_report(&faults.disorder, RULE_WRONG_ELEMENTS, disorder);
    mismatches_report(&faults.lost_values, RULE_WRONG_ELEMENTS,
                      "has values that are lost, doubled or parted from their keys");
    mismatches_report(&faults.instability, RULE_REORDERED_TIES,
                      "is sorted, but equal keys have changed places");
    free(disorder);
}

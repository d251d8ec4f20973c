/* Judges a long slice in one pass. Two 64-bit sums of hashes stand in for its pairs. Stability
 * shows if the input's values ascend, because those of tied keys then must. */
#include "core/judges/sort.h"

#include "core/random.h"

#include <sys/param.h>

typedef struct {
    uint64_t sums[2];        /* the input's hashes less the output's */
    uint64_t first_disorder; /* these two are the length if there is none */
    uint64_t first_unstable;
    bool values_ascend;
} Survey;

static void add_hashes(uint64_t sums[2], Pair pair, uint64_t sign)
{
    sums[0] += sign * random_at(random_mix(pair.key), pair.value);
    sums[1] += sign * random_at(random_mix(~pair.value), pair.key);
}

/* Inlining everything lets the compiler keep the settings in registers. */
__attribute__((flatten)) static Survey take_survey(const SortSlice *subject)
{
    Survey survey = {{0, 0}, subject->length, subject->length, true};
    Pair last_in = {0};
    Pair last_out = {0};

    for (uint64_t i = 0; i < subject->length; i++) {
        Pair in = sort_input(subject, i);
        Pair out = sort_output(subject, i);
        add_hashes(survey.sums, in, 1);
        add_hashes(survey.sums, out, UINT64_MAX);
        if (out.rank < last_out.rank)
            survey.first_disorder = MIN(survey.first_disorder, i);
        if (out.rank == last_out.rank && out.value < last_out.value)
            survey.first_unstable = MIN(survey.first_unstable, i);
        survey.values_ascend = survey.values_ascend && (i == 0 || in.value > last_in.value);
        last_in = in;
        last_out = out;
    }
    return survey;
}

bool sort_judge_long(const SortSlice *subject, SortFaults *faults)
{

    const Sort *sort = subject->sort;
    Survey survey = take_survey(subject);
    bool ties_are_equal = !sort->has_values && !sort->bits && sort->keys.type->kind != TYPE_FLOAT;
    bool ordered = survey.first_disorder == subject->length;
    bool preserved = !survey.sums[0] && !survey.sums[1];
    bool stable = !sort->stable || subject->unordered || ties_are_equal ||
                  (survey.values_ascend && survey.first_unstable == subject->length);

    if (!faults || (ordered && preserved && stable))
        return ordered && preserved && stable;
    if (!ordered)
        mismatches_add_text(&faults->disorder, subject->slice, survey.first_disorder,
                            "a key that may follow the one before", "later ones are not counted");
    else if (!preserved)
        mismatches_add_text(&faults->lost_values, subject->slice, 0, "the input's pairs",
                            "they differ somewhere in this slice");
    else if (survey.values_ascend)
        mismatches_add_text(&faults->instability, subject->slice, survey.first_unstable,
                            "a later value than the one before", "later ones are not counted");
    else
        outcome_stop(faults->instability.evidence->outcome, GAP_ERROR,
                     "in slices this long, only values that ascend show stability; "
                     "fill them with 'index'");
    return false;
}

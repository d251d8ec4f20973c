#include "core/judges/mismatches.h"

#include <stdlib.h>

/* Past the last bin for an element that falls in none. */
static uint64_t bin_of(const Histogram *histogram, uint64_t bits)
{
    if (histogram->by_digit)
        return bits >> histogram->shift & (histogram->counts.length - 1);
    uint64_t rank = type_rank(histogram->input.type, bits);
    return rank < histogram->lowest ? UINT64_MAX : (rank - histogram->lowest) / histogram->width;
}

void judge_histogram(const void *settings, const Evidence *evidence)
{
    const Histogram *histogram = settings;
    const View *counts = &histogram->counts;
    Mismatches wrong = mismatches_of(evidence, counts);

    for (uint64_t slice = 0; slice < counts->slices; slice++) {
        Slice input = slice_in(evidence->before, &histogram->input, slice);
        Slice got = slice_in(evidence->after, counts, slice);
        int64_t *bins = allocate(counts->length, sizeof *bins);

        for (uint64_t i = 0; i < histogram->input.length; i++) {
            uint64_t bin = bin_of(histogram, slice_at(&input, i));
            if (bin < counts->length)
                bins[bin]++;
        }
        for (uint64_t bin = 0; bin < counts->length; bin++) {
            uint64_t expected = type_from_int(counts->type, bins[bin]);
            if (!type_holds(counts->type, bins[bin]))
                mismatches_add_text(&wrong, slice, bin, "a count too large for this type", NULL);
            else if (slice_at(&got, bin) != expected)
                mismatches_add(&wrong, slice, bin, expected, NULL);
        }
        free(bins);
    }
    mismatches_report(&wrong, RULE_WRONG_ELEMENTS, "is not the input's histogram");
}

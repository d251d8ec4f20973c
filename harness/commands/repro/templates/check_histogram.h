#pragma once

#include "rank.h"

/* ---- Check: each slice of counts is the histogram of a slice of integers ---- */

typedef struct {
    const View *input, *counts;
    uint64_t lowest_rank, width;
    bool by_digit;
    unsigned shift;
} Histogram;

static uint64_t bin_of(const Histogram *check, Type type, uint64_t bits)
{
    if (check->by_digit)
        return bits >> check->shift & (check->counts->length - 1);
    uint64_t rank = rank_of(type, bits);
    return rank < check->lowest_rank ? UINT64_MAX : (rank - check->lowest_rank) / check->width;
}

static void check_histogram(Run *run, Histogram check)
{
    size_t bins = check.counts->length;
    uint64_t *counts = allocate(elements_in(check.counts), sizeof *counts);
    Type type = type_in(run, check.counts);

    for (size_t k = 0; k < elements_in(check.input); k++) {
        uint64_t bin =
            bin_of(&check, type_in(run, check.input), element(run->before, check.input, k));
        if (bin < bins)
            counts[k / check.input->length * bins + bin]++;
    }
    for (size_t k = 0; k < elements_in(check.counts); k++) {
        long double count = (long double)counts[k];
        long double expected = is_float(type) ? to_real(type, from_real(type, count)) : count;
        if (to_real(type, element(run->after, check.counts, k)) != expected)
            wrong(run, check.counts, k, "expected ", show(TYPE_ULONG, counts[k]).text);
    }
    free(counts);
}

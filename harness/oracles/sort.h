/* The parts of the sort oracle. sort.c reads the check and reports; each slice is judged by
 * sort_exact.c, unless it is long and sort_judge_long.c finds it right. */
#pragma once

#include "oracles/mismatches.h"

typedef enum {
    NAN_ANYWHERE, /* a slice with a NaN need only keep its pairs */
    NAN_LAST,
    NAN_FIRST,
} NanRule;

typedef struct {
    View keys, values;               /* before */
    View sorted_keys, sorted_values; /* after */
    bool has_sorted_keys;
    bool has_values;
    bool argsort; /* then each value is its key's old position, counted from `first_index` */
    int64_t first_index;
    bool descending, stable;
    NanRule nan;
    unsigned shift, bits; /* if `bits` is not 0, only that digit of the key counts */
} Sort;

/* What went wrong, from worst to least. */
typedef struct {
    Mismatches lost_keys, disorder, lost_values, instability;
} SortFaults;

typedef struct {
    const Sort *sort;
    uint64_t slice, length;
    Slice keys, values, sorted_keys, sorted_values;
    bool unordered; /* every key ties with every other */
} SortSlice;

typedef struct {
    uint64_t rank; /* ascends in a sorted slice, whatever the direction */
    uint64_t key, value;
} Pair;

static inline uint64_t sort_rank(const SortSlice *subject, uint64_t key)
{
    const Sort *sort = subject->sort;
    uint64_t rank = type_rank(sort->keys.type, key);

    if (subject->unordered)
        return 0;
    if (sort->bits)
        rank = key >> sort->shift & UINT64_MAX >> (64 - sort->bits);
    else if (type_is_nan(sort->keys.type, key))
        return sort->nan == NAN_LAST ? UINT64_MAX : 0; /* no other float ranks at either end */
    return sort->descending ? ~rank : rank;
}

static inline Pair sort_input(const SortSlice *subject, uint64_t i)
{
    const Sort *sort = subject->sort;
    Pair pair = {.key = slice_at(&subject->keys, i)};
    pair.rank = sort_rank(subject, pair.key);
    if (sort->argsort)
        pair.value = type_from_int(sort->sorted_values.type, (int64_t)i + sort->first_index);
    else if (sort->has_values)
        pair.value = slice_at(&subject->values, i);
    return pair;
}

static inline Pair sort_output(const SortSlice *subject, uint64_t i)
{
    const Sort *sort = subject->sort;
    Pair pair = {.value = sort->has_values ? slice_at(&subject->sorted_values, i) : 0};
    if (sort->has_sorted_keys) {
        pair.key = slice_at(&subject->sorted_keys, i);
    } else {
        /* An index that points at no key may have any: its pair is not the input's either way. */
        long double at =
            type_to_real(sort->sorted_values.type, pair.value) - (long double)sort->first_index;
        pair.key = slice_at(&subject->keys, at >= 0 && at < subject->length ? (uint64_t)at : 0);
    }
    pair.rank = sort_rank(subject, pair.key);
    return pair;
}

/* Takes O(n log n) time and about 100 bytes an element. */
void sort_judge_exactly(const SortSlice *subject, SortFaults *faults);

typedef enum {
    SCREEN_RIGHT,
    SCREEN_WRONG,
    SCREEN_UNDECIDED, /* sorted, but its values cannot show whether stably */
} Screening;

/* Takes one pass and no memory. Adds the first fault to `faults`, unless that is NULL. */
Screening sort_judge_long(const SortSlice *subject, SortFaults *faults);

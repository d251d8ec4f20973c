/* The parts of the sort judges. */
#pragma once

#include "core/judges/mismatches.h"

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
    uint64_t key, value, place;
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
        return sort->nan_last ? UINT64_MAX : 0; /* no other float ranks at either end */
    return sort->descending ? ~rank : rank;
}

static inline Pair sort_input(const SortSlice *subject, uint64_t i)
{
    const Sort *sort = subject->sort;
    Pair pair = {.key = slice_at(&subject->keys, i), .place = i};
    pair.rank = sort_rank(subject, pair.key);
    if (sort->argsort)
        pair.value = type_from_int(sort->sorted_values.type, (int64_t)(i + sort->first_index));
    else if (sort->has_values)
        pair.value = slice_at(&subject->values, i);
    return pair;
}

static inline Pair sort_output(const SortSlice *subject, uint64_t i)
{
    const Sort *sort = subject->sort;
    Pair pair = {.value = sort->has_values ? slice_at(&subject->sorted_values, i) : 0, .place = i};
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

SortSlice sort_slice(const Sort *sort, const Evidence *evidence, uint64_t slice);

/* For qsort(). Equal ranks go by their place. */
int pairs_by_rank(const void *left, const void *right);
int pairs_by_bits(const void *left, const void *right);

/* The input's pairs in order, for the caller to free. */
Pair *sort_stably(const SortSlice *subject);

typedef enum {
    SORT_RIGHT,
    SORT_WRONG,
    SORT_UNSTABLE,
} SortFault;

SortFault sort_find_fault(const SortSlice *subject);

/* Whether one pass, with no memory, shows the slice to be right. Otherwise adds the first fault to
 * `faults`, unless that is NULL. */
bool sort_judge_long(const SortSlice *subject, SortFaults *faults);

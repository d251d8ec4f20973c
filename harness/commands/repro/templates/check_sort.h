#pragma once

#include "rank.h"

/* ---- Check: each slice is in order, and has the pairs that it had ---- */

typedef struct {
    const View *keys, *values;               /* before; `values` may be NULL */
    const View *sorted_keys, *sorted_values; /* after; either may be NULL */
    bool argsort; /* then a key's value is its old position, counted from `first_index` */
    uint64_t first_index;
    bool descending, stable;
    bool nan_first, nan_last; /* with neither, a slice with a NaN need only keep its pairs */
    unsigned shift, bits;     /* if `bits` is not 0, only that digit of a key counts */
} Sort;

typedef struct {
    uint64_t rank, key, value;
    size_t k; /* its place in the view */
} Pair;

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_rank_stably(const void *left, const void *right)
{
    const Pair *a = left;
    const Pair *b = right;
    return a->rank != b->rank ? compare(a->rank, b->rank) : compare(a->k, b->k);
}

static int by_bits(const void *left, const void *right)
{
    const Pair *a = left;
    const Pair *b = right;
    return a->key != b->key ? compare(a->key, b->key) : compare(a->value, b->value);
}

/* Ascends in a sorted slice, whatever the direction. */
static uint64_t sort_rank(const Sort *sort, Type type, uint64_t key)
{
    if (!sort->bits && is_nan(type, key))
        return sort->nan_last ? UINT64_MAX : 0;
    uint64_t rank =
        sort->bits ? key >> sort->shift & UINT64_MAX >> (64 - sort->bits) : rank_of(type, key);
    return sort->descending ? ~rank : rank;
}

static Pair pair_before(const Run *run, const Sort *sort, size_t k)
{
    Pair pair = {.key = element(run->before, sort->keys, k), .k = k};
    if (sort->argsort) {
        Type type = type_in(run, sort->sorted_values);
        uint64_t index = sort->first_index + k % sort->keys->length;
        pair.value = is_float(type) ? from_real(type, (long double)index) : index;
    } else if (sort->values) {
        pair.value = element(run->before, sort->values, k);
    }
    pair.rank = sort_rank(sort, type_in(run, sort->keys), pair.key);
    return pair;
}

static Pair pair_after(const Run *run, const Sort *sort, size_t k)
{
    size_t length = sort->keys->length;
    Pair pair = {.value = sort->sorted_values ? element(run->after, sort->sorted_values, k) : 0,
                 .k = k};
    if (sort->sorted_keys) {
        pair.key = element(run->after, sort->sorted_keys, k);
    } else {
        /* An index that points at no key may have any: its pair is not the input's either way. */
        long double at = to_real(type_in(run, sort->sorted_values), pair.value) - sort->first_index;
        size_t i = at >= 0 && at < length ? (size_t)at : 0;
        pair.key = element(run->before, sort->keys, k - k % length + i);
    }
    pair.rank = sort_rank(sort, type_in(run, sort->keys), pair.key);
    return pair;
}

/* Reports each output that is left over when the others are matched with equal inputs. */
static void check_pairs(Run *run, const Sort *sort, Pair *had, Pair *got)
{
    size_t length = sort->keys->length;
    qsort(had, length, sizeof *had, by_bits);
    qsort(got, length, sizeof *got, by_bits);

    for (size_t i = 0, next = 0; i < length; i++) {
        while (next < length && by_bits(&had[next], &got[i]) < 0)
            next++;
        if (next < length && by_bits(&had[next], &got[i]) == 0)
            next++;
        else if (sort->sorted_values)
            wrong(run, sort->sorted_values, got[i].k, "no more inputs have this with the key ",
                  show(type_in(run, sort->keys), got[i].key).text);
        else
            wrong(run, sort->sorted_keys, got[i].k, "the input has no more of these", "");
    }
}

static void check_order(Run *run, const Sort *sort, Pair *had)
{
    const View *keys = sort->sorted_keys ? sort->sorted_keys : sort->sorted_values;
    const View *values = sort->sorted_values ? sort->sorted_values : keys;
    size_t length = sort->keys->length;
    size_t first = had->k - had->k % length;

    qsort(had, length, sizeof *had, by_rank_stably);
    for (size_t i = 0; i < length; i++) {
        Pair got = pair_after(run, sort, first + i);
        Shown key = show(type_in(run, sort->keys), had[i].key);
        if (got.rank != had[i].rank)
            wrong(run, keys, got.k, "out of order; here belongs the key ", key.text);
        else if (sort->stable && by_bits(&got, &had[i]) != 0)
            wrong(run, values, got.k, "unstable; it changed places among keys equal to ", key.text);
    }
}

static void check_sort(Run *run, Sort sort)
{
    size_t length = sort.keys->length;
    bool nan_frees = !sort.nan_first && !sort.nan_last && !sort.bits;
    Pair *had = allocate(length, sizeof *had);
    Pair *got = allocate(length, sizeof *got);

    for (size_t first = 0; first < elements_in(sort.keys); first += length) {
        size_t faults = run->faults;
        bool has_nan = false;
        for (size_t i = 0; i < length; i++) {
            had[i] = pair_before(run, &sort, first + i);
            got[i] = pair_after(run, &sort, first + i);
            has_nan = has_nan || is_nan(type_in(run, sort.keys), had[i].key);
        }
        check_pairs(run, &sort, had, got);
        if (run->faults == faults && !(has_nan && nan_frees))
            check_order(run, &sort, had);
    }
    free(had);
    free(got);
}

/* Sorts a slice stably itself. Any right output differs from that one only within runs of ties. */
#include "core/judges/sort.h"

#include <stdlib.h>

SortSlice sort_slice(const Sort *sort, const Evidence *evidence, uint64_t slice)
{
    SortSlice subject = {sort,
                         slice,
                         sort->keys.length,
                         slice_in(evidence->before, &sort->keys, slice),
                         slice_in(evidence->before, &sort->values, slice),
                         slice_in(evidence->after, &sort->sorted_keys, slice),
                         slice_in(evidence->after, &sort->sorted_values, slice),
                         false};
    bool nan_frees =
        !sort->nan_first && !sort->nan_last && !sort->bits && sort->keys.type->kind == TYPE_FLOAT;
    for (uint64_t i = 0; nan_frees && i < subject.length; i++)
        subject.unordered |= type_is_nan(sort->keys.type, slice_at(&subject.keys, i));
    return subject;
}

static int order_of(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

int pairs_by_rank(const void *left, const void *right)
{
    const Pair *a = left;
    const Pair *b = right;
    return a->rank != b->rank ? order_of(a->rank, b->rank) : order_of(a->place, b->place);
}

int pairs_by_bits(const void *left, const void *right)
{
    const Pair *a = left;
    const Pair *b = right;
    return a->key != b->key ? order_of(a->key, b->key) : order_of(a->value, b->value);
}

Pair *sort_stably(const SortSlice *subject)
{
    Pair *pairs = allocate(subject->length, sizeof(Pair));
    for (uint64_t i = 0; i < subject->length; i++)
        pairs[i] = sort_input(subject, i);
    qsort(pairs, subject->length, sizeof(Pair), pairs_by_rank);
    return pairs;
}

SortFault sort_find_fault(const SortSlice *subject)
{
    uint64_t count = subject->length;
    Pair *wanted = sort_stably(subject);
    Pair *got = allocate(count, sizeof(Pair));
    bool wrong = false;
    bool moved = false;

    for (uint64_t i = 0; i < count; i++) {
        got[i] = sort_output(subject, i);
        wrong |= got[i].rank != wanted[i].rank;
        moved |= pairs_by_bits(&got[i], &wanted[i]) != 0;
    }
    qsort(wanted, moved ? count : 0, sizeof(Pair), pairs_by_bits);
    qsort(got, moved ? count : 0, sizeof(Pair), pairs_by_bits);
    for (uint64_t i = 0; i < count; i++)
        wrong |= pairs_by_bits(&got[i], &wanted[i]) != 0;
    free(wanted);
    free(got);
    if (wrong)
        return SORT_WRONG;
    return moved && subject->sort->stable && !subject->unordered ? SORT_UNSTABLE : SORT_RIGHT;
}

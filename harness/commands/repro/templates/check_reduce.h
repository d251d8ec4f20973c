#pragma once

#include "fold.h"

/* ---- Check: a result for each slice, or partial results that fold to it ---- */

typedef struct {
    Op op;
    const View *input, *factors;   /* `factors` may be NULL */
    const View *result, *partials; /* one of them */
    size_t slices;
} Reduce;

static void fold_in_product(Fold *fold, Type a_type, uint64_t a, Type b_type, uint64_t b)
{
    if (!is_float_sum(fold)) {
        fold_in(fold, TYPE_ULONG,
                (uint64_t)to_integer(a_type, a) * (uint64_t)to_integer(b_type, b));
        return;
    }
    long double x = converted(fold, a_type, a);
    long double y = converted(fold, b_type, b);
    fold->products = true;
    add_term(fold, x * y, lowest_bit(x) + lowest_bit(y));
}

static Fold fold_slice(const Run *run, const Reduce *reduce, size_t slice)
{
    const View *input = reduce->input;
    const View *factors = reduce->factors;
    Fold fold =
        identity(reduce->op, type_in(run, reduce->result ? reduce->result : reduce->partials));

    for (size_t k = slice * input->length; k < (slice + 1) * input->length; k++) {
        uint64_t bits = element(run->before, input, k);
        if (factors)
            fold_in_product(&fold, type_in(run, input), bits, type_in(run, factors),
                            element(run->before, factors, k));
        else
            fold_in(&fold, type_in(run, input), bits);
    }
    return fold;
}

static int by_number(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static uint64_t *sorted_ranks(const Run *run, const View *view, size_t slice)
{
    uint64_t *ranks = allocate(view->length, sizeof *ranks);
    for (size_t i = 0; i < view->length; i++)
        ranks[i] =
            rank_of(type_in(run, view), element(run->before, view, slice * view->length + i));
    qsort(ranks, view->length, sizeof *ranks, by_number);
    return ranks;
}

/* Which group gets which element is the kernel's affair, so a single partial is wrong only if no
 * sharing out could give it. */
static Fold fold_partials(Run *run, const Reduce *reduce, size_t slice)
{
    const View *partials = reduce->partials;
    Type type = type_in(run, partials);
    const Fold nothing = identity(reduce->op, type);
    bool picks = reduce->op == OP_MIN || reduce->op == OP_MAX;
    uint64_t *inputs = picks ? sorted_ranks(run, reduce->input, slice) : NULL;
    size_t with_input = 0;
    Fold fold = nothing;

    for (size_t k = slice * partials->length; k < (slice + 1) * partials->length; k++) {
        uint64_t bits = element(run->after, partials, k);
        uint64_t rank = rank_of(type, bits);
        fold_in(&fold, type, bits);
        if (rank == rank_of(type, nothing.bits))
            continue;
        if (is_poison(type, bits))
            wrong(run, partials, k, "that is poison, not a partial result", "");
        else if (picks && !bsearch(&rank, inputs, reduce->input->length, sizeof rank, by_number))
            wrong(run, partials, k, "no input, nor the identity ", show_fold(&nothing).text);
        else if (++with_input > reduce->input->length)
            wrong(run, partials, k, "a group without input gives ", show_fold(&nothing).text);
    }
    free(inputs);
    return fold;
}

static void check_reduce(Run *run, Reduce reduce)
{
    for (size_t slice = 0; slice < reduce.slices; slice++) {
        Fold wanted = fold_slice(run, &reduce, slice);
        if (reduce.result) {
            if (!allows(run, &wanted, element(run->after, reduce.result, slice)))
                wrong(run, reduce.result, slice, "expected ", show_fold(&wanted).text);
            continue;
        }
        Fold got = fold_partials(run, &reduce, slice);
        if (is_float_sum(&got) ? !allows_sum(run, &wanted, float_sum(&got))
                               : !allows(run, &wanted, got.bits))
            fault(run, "the partial results of slice %zu fold to %s: expected %s", slice,
                  show_fold(&got).text, show_fold(&wanted).text);
    }
}

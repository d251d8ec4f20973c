#pragma once

#include "poison.h"
#include "rank.h"

/* ---- Which results a right scan or reduction can give ---- */

typedef enum {
    OP_SUM,
    OP_MIN,
    OP_MAX,
    OP_INTERVAL
} Op;

typedef struct {
    Op op;
    Type type;
    uint64_t bits; /* the result, unless it is a float sum */
    /* Of a float sum: */
    size_t terms;                   /* that are finite and not zero */
    bool products;                  /* whether each term was rounded once already */
    int finest;                     /* every term is a multiple of 2 to this power */
    long double positive, negative; /* the finite terms of each sign, added up */
    long double special;            /* the infinities and NaNs, added up */
} Fold;

static Fold identity(Op op, Type type)
{
    uint64_t bits = op == OP_MIN ? highest(type) : op == OP_MAX ? lowest(type) : 0;
    return (Fold){.op = op, .type = type, .bits = bits, .finest = INT_MAX};
}

static bool is_float_sum(const Fold *fold)
{
    return fold->op == OP_SUM && is_float(fold->type);
}

/* The power of two of the lowest set bit of `x`. */
static int lowest_bit(long double x)
{
    int exponent = 0;
    if (!isfinite(x) || x == 0)
        return 0;
    for (x = frexpl(x, &exponent); x != floorl(x); exponent--)
        x *= 2;
    return exponent;
}

static void add_term(Fold *fold, long double term, int finest)
{
    if (!isfinite(term)) {
        fold->special += term;
    } else if (term != 0) {
        fold->terms++;
        fold->finest = finest < fold->finest ? finest : fold->finest;
        *(term > 0 ? &fold->positive : &fold->negative) += fabsl(term);
    }
}

/* An element as the kernel has it after converting it for a float sum. */
static long double converted(const Fold *fold, Type from, uint64_t bits)
{
    return to_real(fold->type, from_real(fold->type, to_real(from, bits)));
}

/* An interval is `first << 32 | (last + 1)`; 0 is the identity, and all ones a wrong join. */
static uint64_t join(uint64_t a, uint64_t b)
{
    if (a == 0 || b == 0)
        return a | b;
    bool broken = a == UINT64_MAX || b == UINT64_MAX || (uint32_t)a != b >> 32;
    return broken ? UINT64_MAX : a >> 32 << 32 | (uint32_t)b;
}

/* Integer sums wrap; min and max pass over NaNs. */
static void fold_in(Fold *fold, Type from, uint64_t bits)
{
    if (is_float_sum(fold))
        add_term(fold, converted(fold, from, bits), lowest_bit(converted(fold, from, bits)));
    else if (fold->op == OP_SUM)
        fold->bits = (fold->bits + (uint64_t)to_integer(from, bits)) & mask_of(fold->type);
    else if (fold->op == OP_INTERVAL)
        fold->bits = join(fold->bits, bits);
    else if (!is_nan(from, bits) &&
             (fold->op == OP_MIN) == (rank_of(from, bits) < rank_of(from, fold->bits)))
        fold->bits = bits;
}

static long double float_sum(const Fold *fold)
{
    return fold->special + (fold->positive - fold->negative);
}

static Shown show_fold(const Fold *fold)
{
    return show(fold->type,
                is_float_sum(fold) ? from_real(fold->type, float_sum(fold)) : fold->bits);
}

/* A sum must be exact where every order of addition is, and else within (n - 1) * eps * sum|x|. */
static bool allows_sum(const Run *run, const Fold *fold, long double got)
{
    int precision = fold->type == TYPE_FLOAT ? FLT_MANT_DIG : DBL_MANT_DIG;
    long double larger = fmaxl(fold->positive, fold->negative);
    long double sum = float_sum(fold);

    if (larger > (fold->type == TYPE_FLOAT ? FLT_MAX : DBL_MAX))
        stop(run->faults ? FAULTY : CANNOT_TELL, "this sum overflows in some orders of addition");
    if (got == sum || (isnan(got) && isnan(sum)))
        return true;
    if (!isfinite(sum) || !fold->terms || larger <= ldexpl(1, fold->finest + precision))
        return false;
    return fabsl(got - sum) <= (long double)(fold->terms - !fold->products) *
                                   ldexpl(fold->positive + fold->negative, 1 - precision);
}

static bool allows(const Run *run, const Fold *fold, uint64_t got)
{
    if (is_poison(fold->type, got))
        return false;
    return is_float_sum(fold) ? allows_sum(run, fold, to_real(fold->type, got))
                              : rank_of(fold->type, got) == rank_of(fold->type, fold->bits);
}

#include "core/judges/fold.h"

#include "core/interval.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

const char *const op_names[] = {"sum", "min", "max", "interval", NULL};

Fold fold_start(Op op, const Type *type, const Evidence *evidence)
{
    Fold fold = {.op = op, .type = type, .finest = INT_MAX};
    fold.flushes = type->kind == TYPE_FLOAT && type->size <= evidence->flushed_size;
    if (op == OP_MIN || op == OP_MAX)
        fold.bits = op == OP_MIN ? type_highest(type) : type_lowest(type);
    return fold;
}

static bool is_float_sum(const Fold *fold)
{
    return fold->op == OP_SUM && fold->type->kind == TYPE_FLOAT;
}

/* The power of two of the lowest set bit of a finite `x` that is not zero. */
static int lowest_bit(double x)
{
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    int exponent = (int)(bits >> 52 & 0x7ff);
    return MAX(exponent, 1) - 1075 + __builtin_ctzll(bits | UINT64_C(1) << 52);
}

static void add_term(Fold *fold, long double term, int finest)
{
    if (!isfinite(term)) {
        fold->special += term;
    } else if (term != 0) {
        fold->terms++;
        fold->finest = MIN(fold->finest, finest);
        *(term > 0 ? &fold->positive : &fold->negative) += fabsl(term);
    }
}

/* The element as the kernel has it after converting it to the fold's type. */
static double converted(const Fold *fold, const Type *from, uint64_t bits)
{
    if (from != fold->type)
        bits = type_from_real(fold->type, type_to_real(from, bits));
    return (double)type_to_real(fold->type, bits);
}

void fold_add(Fold *fold, const Type *from, uint64_t bits)
{
    const Type *type = fold->type;

    if (is_float_sum(fold)) {
        double term = converted(fold, from, bits);
        add_term(fold, term, lowest_bit(term));
    } else if (fold->op == OP_SUM) {
        fold->bits = (fold->bits + (uint64_t)type_to_int(from, bits)) & type_mask(type);
    } else if (fold->op == OP_INTERVAL) {
        fold->bits = interval_join(fold->bits, bits);
    } else if (!type_is_nan(type, bits) &&
               (fold->op == OP_MIN) == (type_rank(type, bits) < type_rank(type, fold->bits))) {
        fold->bits = bits;
    }
}

void fold_add_product(Fold *fold, const Type *a_type, uint64_t a, const Type *b_type, uint64_t b)
{
    if (!is_float_sum(fold)) {
        uint64_t product = (uint64_t)type_to_int(a_type, a) * (uint64_t)type_to_int(b_type, b);
        fold->bits = (fold->bits + product) & type_mask(fold->type);
        return;
    }
    double x = converted(fold, a_type, a);
    double y = converted(fold, b_type, b);
    fold->products = true;
    if (fold->flushes && fminl(fabs(x), fabs(y)) < type_least_normal(fold->type))
        fold->flushable += fabsl((long double)x * y);
    add_term(fold, (long double)x * y, lowest_bit(x) + lowest_bit(y));
}

static long double float_sum(const Fold *fold)
{
    return fold->special + (fold->positive - fold->negative);
}

uint64_t fold_result(const Fold *fold)
{
    return is_float_sum(fold) ? type_from_real(fold->type, float_sum(fold)) : fold->bits;
}

static long double rounding_error(const Fold *fold)
{
    /* Every partial sum lies between the two totals, and is a multiple of the finest bit. */
    int precision = (int)fold->type->precision;
    if (MAX(fold->positive, fold->negative) <= ldexpl(1, fold->finest + precision))
        return 0;
    long double epsilon = 2.0L / (long double)(UINT64_C(1) << precision);
    return (long double)(fold->terms - !fold->products) * epsilon *
           (fold->positive + fold->negative);
}

/* Each term, and each addition, may lose what lies below the least value that the device keeps. */
static long double underflow_error(const Fold *fold)
{
    long double least = fold->flushes ? type_least_normal(fold->type) : type_to_real(fold->type, 1);
    bool can_underflow = fold->finest < ilogbl(least);
    return fold->flushable +
           (can_underflow ? (fold->flushes ? 2 : 1) * (long double)fold->terms * least : 0);
}

/* How far a float sum may be from the true one: 0 where every order of addition is exact, and
 * otherwise (n - 1) * eps * sum|x|, with what underflow and flushing can lose on top. */
static long double fold_tolerance(const Fold *fold)
{
    return is_float_sum(fold) && fold->terms ? rounding_error(fold) + underflow_error(fold) : 0;
}

bool fold_can_judge(const Fold *fold, Outcome *outcome)
{
    if (!is_float_sum(fold) ||
        MAX(fold->positive, fold->negative) <= type_to_real(fold->type, type_max(fold->type)))
        return true;
    outcome_stop(outcome, GAP_ERROR,
                 "this sum overflows %s in some orders of addition; give it smaller input",
                 fold->type->name);
    return false;
}

static bool allows_sum(const Fold *fold, long double got)
{
    long double sum = float_sum(fold);
    if (got == sum || (isnan(got) && isnan(sum)))
        return true;
    return isfinite(sum) && fabsl(got - sum) <= fold_tolerance(fold);
}

bool fold_allows(const Fold *fold, uint64_t got)
{
    const Type *type = fold->type;
    if (poison_is_float(type, got))
        return false;
    if (is_float_sum(fold))
        return allows_sum(fold, type_to_real(type, got));
    /* Where denormals are flushed, they all tie with zero. */
    return type_rank(type, got) == type_rank(type, fold->bits) ||
           (fold->flushes && !((got | fold->bits) & type_highest(type)));
}

bool fold_agrees(const Fold *fold, const Fold *got)
{
    return is_float_sum(fold) ? allows_sum(fold, float_sum(got)) : fold_allows(fold, got->bits);
}

char *fold_remark(const Fold *fold, uint64_t got)
{
    if (fold->op == OP_INTERVAL && got == INTERVAL_BROKEN)
        return text_format("it joined elements that are not neighbours, or in the wrong order");
    if (fold->op == OP_INTERVAL && got == INTERVAL_IDENTITY)
        return text_format("that is the identity");
    if (fold->op == OP_INTERVAL)
        return text_format("it covers elements %" PRIu64 " to %" PRIu32, got >> 32,
                           (uint32_t)got - 1);
    if (!is_float_sum(fold))
        return NULL;
    long double tolerance = fold_tolerance(fold);
    return tolerance > 0 ? text_format("rounding explains at most %.3Lg", tolerance)
                         : text_format("every order of addition is exact here");
}

void fold_add_mismatch(const Fold *fold, Mismatches *wrong, uint64_t slice, uint64_t i,
                       uint64_t got)
{
    char *remark = mismatches_shown(wrong) ? fold_remark(fold, got) : NULL;
    mismatches_add(wrong, slice, i, fold_result(fold), remark);
    free(remark);
}

void fold_count_blindness(const Fold *fold, Blindness *blindness)
{
    if (!is_float_sum(fold) || type_to_real(fold->type, fold_result(fold)) == 0)
        return;
    blindness->nonzero++;
    blindness->blind += allows_sum(fold, 0);
}

void fold_report_blindness(Blindness blindness, const Mismatches *wrong)
{
    blindness_report(
        blindness, wrong,
        "rounding could explain the whole sum, so give it fewer or larger elements, or "
        "the pattern 'small', whose sums are exact");
}

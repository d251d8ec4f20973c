/* As in C, an operation is one of real numbers if an operand is. */
#include "suite/expr_tree.h"
#include "support/error.h"

#include <math.h>

/* A parameter such as 0.5 is text, so that its spelling stays in ids and options. */
static bool as_real(Value value, double *real)
{
    char *end = NULL;
    if (value.kind != VALUE_TEXT) {
        *real = value.kind == VALUE_REAL ? value.real : (double)value.number;
        return value.kind != VALUE_LIST;
    }
    *real = g_ascii_strtod(value.text, &end);
    return end > value.text && !*end && isfinite(*real) && strpbrk(value.text, ".eE") &&
           !strpbrk(value.text, "xX");
}

bool reals_apply_to(const Expr *expr, const Value *args)
{
    bool compares_text =
        (expr->op == EXPR_EQUAL || expr->op == EXPR_UNEQUAL) && args[0].text && args[1].text;
    bool found = false;

    if (expr->function)
        return expr->function->apply_real;
    for (size_t i = 0; i < expr->count && !compares_text; i++)
        found |= args[i].kind != VALUE_NUMBER && as_real(args[i], &(double){0});
    return found;
}

bool reals_apply(const Expr *expr, const Value *args, Value *result, GError **error)
{
    double x[2] = {0, 0};
    Operator op = expr->op;

    for (size_t i = 0; i < expr->count; i++) {
        if (!as_real(args[i], &x[i]))
            return value_need_number(args[i], error);
    }
    if (op >= EXPR_EQUAL && op <= EXPR_GREATER_EQUAL)
        return operator_apply(op, (x[0] > x[1]) - (x[0] < x[1]), 0, &result->number, error);
    if (op != EXPR_CALL && op != EXPR_NEGATE && (op < EXPR_ADD || op > EXPR_DIVIDE))
        return fail(error, "this operator takes whole numbers only");

    result->kind = VALUE_REAL;
    result->real = op == EXPR_CALL       ? expr->function->apply_real(x[0])
                   : op == EXPR_NEGATE   ? -x[0]
                   : op == EXPR_ADD      ? x[0] + x[1]
                   : op == EXPR_SUBTRACT ? x[0] - x[1]
                   : op == EXPR_MULTIPLY ? x[0] * x[1]
                                         : x[0] / x[1];
    return isfinite(result->real) ||
           fail(error, "overflow, or division by zero: the result is no finite number");
}

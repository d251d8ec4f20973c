#include "suite/expr_tree.h"

#include "support/error.h"
#include "support/limits.h"

#include <inttypes.h>
#include <string.h>

bool value_need_number(Value value, GError **error)
{
    if (value.kind == VALUE_TEXT)
        return fail(error, "expected a whole number, but got the text '%s'", value.text);
    if (value.kind == VALUE_REAL)
        return fail(error, "expected a whole number, but got %g", value.real);
    return value.kind == VALUE_NUMBER || fail(error, "expected a whole number, but got a list");
}

static bool overflow(int64_t a, const char *sign, int64_t b, GError **error)
{
    return fail(error, "overflow: %" PRId64 " %s %" PRId64 " does not fit 64 signed bits", a, sign,
                b);
}

static bool shift(Operator op, int64_t a, int64_t b, int64_t *result, GError **error)
{
    if (b < 0 || b > 63)
        return fail(error, "overflow: a shift by %" PRId64 "; it must be 0 to 63", b);
    if (op == EXPR_SHIFT_RIGHT) {
        *result = a >> b;
        return true;
    }
    return !__builtin_mul_overflow(a, UINT64_C(1) << b, result) || overflow(a, "<<", b, error);
}

static bool divide(Operator op, int64_t a, int64_t b, int64_t *result, GError **error)
{
    if (b == 0)
        return fail(error, "division by zero");
    if (a == INT64_MIN && b == -1)
        return overflow(a, "/", b, error);
    *result = op == EXPR_DIVIDE ? a / b : a % b;
    return true;
}

/* The operators that cannot fail. */
static int64_t relate(Operator op, int64_t a, int64_t b)
{
    switch (op) {
    case EXPR_BIT_OR:
        return a | b;
    case EXPR_BIT_XOR:
        return a ^ b;
    case EXPR_BIT_AND:
        return a & b;
    case EXPR_EQUAL:
        return a == b;
    case EXPR_UNEQUAL:
        return a != b;
    case EXPR_LESS:
        return a < b;
    case EXPR_LESS_EQUAL:
        return a <= b;
    case EXPR_GREATER:
        return a > b;
    default:
        return a >= b;
    }
}

bool operator_apply(Operator op, int64_t a, int64_t b, int64_t *result, GError **error)
{
    switch (op) {
    case EXPR_ADD:
        return !__builtin_add_overflow(a, b, result) || overflow(a, "+", b, error);
    case EXPR_SUBTRACT:
        return !__builtin_sub_overflow(a, b, result) || overflow(a, "-", b, error);
    case EXPR_MULTIPLY:
        return !__builtin_mul_overflow(a, b, result) || overflow(a, "*", b, error);
    case EXPR_DIVIDE:
    case EXPR_REMAINDER:
        return divide(op, a, b, result, error);
    case EXPR_SHIFT_LEFT:
    case EXPR_SHIFT_RIGHT:
        return shift(op, a, b, result, error);
    default:
        *result = relate(op, a, b);
        return true;
    }
}

/* The operators that evaluate only the operands that they need. */
static bool choose(const Expr *expr, Environment *environment, Value *value, GError **error)
{
    Value test;
    if (!expr_evaluate(expr->operands[0], environment, &test, error) ||
        !value_need_number(test, error))
        return false;
    if (expr->op == EXPR_CHOOSE)
        return expr_evaluate(expr->operands[test.number ? 1 : 2], environment, value, error);

    bool decided = (test.number != 0) == (expr->op == EXPR_OR);
    if (!decided && (!expr_evaluate(expr->operands[1], environment, &test, error) ||
                     !value_need_number(test, error)))
        return false;
    value->number = test.number != 0;
    return true;
}

static bool subscript(Value list, Value index, int64_t *result, GError **error)
{
    if (list.kind != VALUE_LIST)
        return fail(error, "only a list takes an index");
    if (!value_need_number(index, error))
        return false;
    if (index.number < 0 || (uint64_t)index.number >= list.count)
        return fail(error, "index %" PRId64 " is outside a list of %zu", index.number, list.count);
    *result = list.items[index.number];
    return true;
}

static bool apply(const Expr *expr, const Value *args, int64_t *result, GError **error)
{
    if (expr->op == EXPR_INDEX)
        return subscript(args[0], args[1], result, error);
    if ((expr->op == EXPR_EQUAL || expr->op == EXPR_UNEQUAL) && args[0].text && args[1].text &&
        (args[0].kind == VALUE_TEXT || args[1].kind == VALUE_TEXT)) {
        *result = relate(expr->op, strcmp(args[0].text, args[1].text), 0);
        return true;
    }
    for (size_t i = 0; i < expr->count; i++) {
        if ((!expr->function || expr->function->numbers_only) && !value_need_number(args[i], error))
            return false;
    }
    if (expr->function)
        return expr->function->apply(args, expr->count, result, error);
    if (expr->op == EXPR_NEGATE)
        return operator_apply(EXPR_SUBTRACT, 0, args[0].number, result, error);
    if (expr->op == EXPR_NOT)
        return operator_apply(EXPR_EQUAL, 0, args[0].number, result, error);
    if (expr->op == EXPR_COMPLEMENT)
        return operator_apply(EXPR_BIT_XOR, -1, args[0].number, result, error);
    return operator_apply(expr->op, args[0].number, args[1].number, result, error);
}

bool expr_evaluate(const Expr *expr, Environment *environment, Value *value, GError **error)
{
    *value = (Value){0};
    if (++environment->operations > MAX_OPERATIONS)
        return fail(error, "planning one case takes more than the limit of %d operations",
                    MAX_OPERATIONS);
    if (expr->op == EXPR_LITERAL) {
        *value = expr->literal;
        return true;
    }
    if (expr->op == EXPR_NAME)
        return environment->lookup(environment->context, expr->literal.text, value, error);
    if (expr->op == EXPR_CHOOSE || expr->op == EXPR_AND || expr->op == EXPR_OR)
        return choose(expr, environment, value, error);

    Value args[MAX_OPERANDS] = {0};
    for (size_t i = 0; i < expr->count; i++) {
        if (!expr_evaluate(expr->operands[i], environment, &args[i], error))
            return false;
        environment->operations += expr->function ? args[i].count : 0;
    }
    if (reals_apply_to(expr, args))
        return reals_apply(expr, args, value, error);
    return apply(expr, args, &value->number, error);
}

static bool no_names(G_GNUC_UNUSED void *context, const char *name, G_GNUC_UNUSED Value *value,
                     GError **error)
{
    return fail(error, "'%s' is no constant", name);
}

bool expr_constant(const char *text, int64_t *number)
{
    Arena arena;
    Environment environment = {.lookup = no_names};
    Value value = {0};

    arena_init(&arena);
    const Expr *expr = expr_parse(&arena, text, NULL);
    bool ok = expr && expr_evaluate(expr, &environment, &value, NULL) && value.kind == VALUE_NUMBER;
    arena_clear(&arena);
    *number = value.number;
    return ok;
}

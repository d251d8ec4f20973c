/* The tree that expr_parse.c builds and expr_evaluate.c walks. */
#pragma once

#include "suite/expr.h"

typedef enum {
    EXPR_LITERAL,
    EXPR_NAME,
    EXPR_CALL,
    EXPR_INDEX,
    EXPR_CHOOSE,
    EXPR_NEGATE,
    EXPR_NOT,
    EXPR_COMPLEMENT,
    EXPR_OR,
    EXPR_AND,
    EXPR_BIT_OR,
    EXPR_BIT_XOR,
    EXPR_BIT_AND,
    EXPR_EQUAL,
    EXPR_UNEQUAL,
    EXPR_LESS,
    EXPR_LESS_EQUAL,
    EXPR_GREATER,
    EXPR_GREATER_EQUAL,
    EXPR_SHIFT_LEFT,
    EXPR_SHIFT_RIGHT,
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_REMAINDER,
} Operator;

enum {
    MAX_OPERANDS = 8
};

typedef struct {
    const char *name;
    size_t least, most; /* arguments */
    bool numbers_only;
    bool (*apply)(const Value *args, size_t count, int64_t *result, GError **error);
    double (*apply_real)(double); /* in place of that */
} Function;

struct Expr {
    Operator op;
    unsigned height;
    Value literal; /* a name is its text */
    const Function *function;
    size_t count;
    const Expr *operands[];
};

const Function *function_find(const char *name, GError **error);

/* Applies an operator from EXPR_BIT_OR on to two numbers. */
bool operator_apply(Operator op, int64_t a, int64_t b, int64_t *result, GError **error);

/* Whether the expression's operands, or its function, make it one of real numbers. */
bool reals_apply_to(const Expr *expr, const Value *args);
bool reals_apply(const Expr *expr, const Value *args, Value *result, GError **error);

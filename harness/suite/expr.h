/* Expressions with C's operators, in which every overflow is an error. */
#pragma once

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    VALUE_NUMBER,
    VALUE_TEXT,
    VALUE_LIST,
    VALUE_REAL
} ValueKind;

typedef struct {
    ValueKind kind;
    int64_t number;
    const char *text; /* also of a number that has a spelling of its own, such as `true` */
    const int64_t *items;
    size_t count;
    double real;
} Value;

typedef struct Expr Expr;

/* Gives expressions their names, and bounds their work. */
typedef struct {
    bool (*lookup)(void *context, const char *name, Value *value, GError **error);
    void *context;
    size_t operations; /* done so far; evaluation fails past MAX_OPERATIONS */
} Environment;

const Expr *expr_parse(Arena *arena, const char *text, GError **error);
bool expr_evaluate(const Expr *expr, Environment *environment, Value *value, GError **error);

/* The value of `text` if it is an expression without names, such as `1 << 20`. */
bool expr_constant(const char *text, int64_t *number);

/* A parameter's value: a number if it reads as a decimal integer, `true` or `false`; else text. */
Value value_of_text(const char *text);

/* Fails unless `value` is a number. */
bool value_need_number(Value value, GError **error);

/* Whether `text` can stand as a name in an expression. */
bool is_identifier(const char *text);

/* The ways to make one value of two, which atomics and reductions share. */
#pragma once

#include "builtins/family.h"

typedef enum {
    OPERATION_ADD,
    OPERATION_SUB,
    OPERATION_MUL,
    OPERATION_MIN,
    OPERATION_MAX,
    OPERATION_AND,
    OPERATION_OR,
    OPERATION_XOR,
    OPERATION_COUNT
} Operation;

/* Moves past a name such as "add". Returns false if there is none. */
bool read_operation(const char **name, Operation *operation);

/* Integers wrap around. */
Word operate(Operation operation, Type type, Word a, Word b);

/* The value that leaves every other as it is. */
uint64_t identity_of(Operation operation, Type type);

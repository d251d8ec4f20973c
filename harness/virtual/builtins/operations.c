#include "builtins/operations.h"

#include "builtins/special.h"

bool read_operation(const char **name, Operation *operation)
{
    static const char *const names[OPERATION_COUNT] = {
        [OPERATION_ADD] = "add", [OPERATION_SUB] = "sub", [OPERATION_MUL] = "mul",
        [OPERATION_MIN] = "min", [OPERATION_MAX] = "max", [OPERATION_AND] = "and",
        [OPERATION_OR] = "or",   [OPERATION_XOR] = "xor",
    };

    for (*operation = 0; *operation < OPERATION_COUNT; ++*operation) {
        if (skip(name, names[*operation]))
            return true;
    }
    return false;
}

static double on_reals(Operation operation, double a, double b)
{
    switch (operation) {
    case OPERATION_ADD:
        return a + b;
    case OPERATION_SUB:
        return a - b;
    case OPERATION_MUL:
        return a * b;
    case OPERATION_MIN:
        return smaller(a, b);
    default:
        return larger(a, b);
    }
}

static Word on_integers(Operation operation, Type type, Word a, Word b)
{
    uint64_t unwritten = a.unwritten | b.unwritten;
    uint64_t carried = unwritten | -unwritten; /* the lowest unwritten bit and all above it */

    switch (operation) {
    case OPERATION_ADD:
        return (Word){a.bits + b.bits, carried};
    case OPERATION_SUB:
        return (Word){a.bits - b.bits, carried};
    case OPERATION_MUL:
        return (Word){a.bits * b.bits, carried};
    case OPERATION_MIN:
        return whole(LESSER(integer_of(a.bits, type), integer_of(b.bits, type)), unwritten);
    case OPERATION_MAX:
        return whole(GREATER(integer_of(a.bits, type), integer_of(b.bits, type)), unwritten);
    case OPERATION_AND:
        return word_and(a, b);
    case OPERATION_OR:
        return word_or(a, b);
    default:
        return (Word){a.bits ^ b.bits, unwritten};
    }
}

Word operate(Operation operation, Type type, Word a, Word b)
{
    uint64_t in_use = low_bits(8 * type.size);
    Word result;

    if (type.kind == KIND_FLOAT) {
        double number = on_reals(operation, real_of(a.bits, type), real_of(b.bits, type));
        result = whole(bits_of(number, type), a.unwritten | b.unwritten);
    } else {
        result = on_integers(operation, type, a, b);
    }
    return (Word){result.bits & in_use, result.unwritten & in_use};
}

uint64_t identity_of(Operation operation, Type type)
{
    bool is_real = type.kind == KIND_FLOAT;

    switch (operation) {
    case OPERATION_MUL:
        return bits_of(1, type);
    case OPERATION_MIN:
        return is_real ? bits_of(INFINITY, type) : (uint64_t)highest(type);
    case OPERATION_MAX:
        return is_real ? bits_of(-INFINITY, type) : (uint64_t)lowest(type);
    case OPERATION_AND:
        return ALL_BITS;
    default:
        return 0;
    }
}

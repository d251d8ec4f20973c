/* OpenCL C's scalar arithmetic. Floats hold whole numbers only, so that neither the order of
 * operations nor fusing them can change a result. */
#include "generator/term.h"

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

static const Scalar undefined = {0};

static Wide wide(Scalar value)
{
    if (is_real(value.type))
        return (Wide)type_to_real(value.type, value.bits);
    return value.type->kind == TYPE_SIGNED ? (Wide)type_to_int(value.type, value.bits)
                                           : (Wide)value.bits;
}

static Scalar wrapped(const Type *type, Wide number)
{
    return (Scalar){type, (uint64_t)number & type_mask(type)};
}

static Scalar exactly(const Type *type, Wide number)
{
    if (!is_real(type))
        return wide(wrapped(type, number)) == number ? wrapped(type, number) : undefined;
    Wide most = (Wide)1 << type->precision;
    return number < -most || number > most
               ? undefined
               : (Scalar){type, type_from_real(type, (long double)number)};
}

/* Only unsigned arithmetic may wrap. */
static Scalar result(const Type *type, Wide number)
{
    return type->kind == TYPE_UNSIGNED ? wrapped(type, number) : exactly(type, number);
}

Scalar scalar_convert(Scalar value, const Type *type)
{
    if (!value.type || value.type == type)
        return value;
    return is_real(type) || is_real(value.type) ? exactly(type, wide(value))
                                                : wrapped(type, wide(value));
}

bool scalar_is_true(Scalar value)
{
    return value.type && wide(value) != 0;
}

static Scalar call(Operator op, const Type *type, const Scalar x[3])
{
    unsigned width = 8 * type->size;
    unsigned turn = (unsigned)(x[1].bits % width);
    Wide a = wide(x[0]);
    Wide b = wide(x[1]);

    switch (op) {
    case MINIMUM:
        return a < b ? x[0] : x[1];
    case MAXIMUM:
        return a < b ? x[1] : x[0];
    case ROTATE:
        return wrapped(type, turn ? x[0].bits << turn | x[0].bits >> (width - turn) : x[0].bits);
    case MULTIPLY_HIGH:
        return wrapped(type, (Wide)((UnsignedWide)a * (UnsignedWide)b >> width));
    case ADD_SATURATED:
        return wrapped(type, CLAMP(a + b, wide((Scalar){type, type_min(type)}),
                                   wide((Scalar){type, type_max(type)})));
    case FUSED_MULTIPLY_ADD:
        return exactly(type, a * b).type ? exactly(type, a * b + wide(x[2])) : undefined;
    case POPULATION:
        return wrapped(type, __builtin_popcountll(x[0].bits));
    default:
        return wrapped(type, x[0].bits ? __builtin_clzll(x[0].bits) - (64 - width) : width);
    }
}

static Scalar shift(Operator op, Scalar value, Scalar count)
{
    const Type *type = type_promoted(value.type);
    unsigned by = (unsigned)(count.bits % (8 * type->size));
    Wide a = wide(value);

    if (op == SHIFT_RIGHT)
        return wrapped(type, a >> by);
    return a < 0 ? undefined : result(type, a << by);
}

static Scalar combine(Operator op, const Type *type, Wide a, Wide b)
{
    switch (op) {
    case ADD:
        return result(type, a + b);
    case SUBTRACT:
        return result(type, a - b);
    case MULTIPLY:
        return result(type, (Wide)((UnsignedWide)a * (UnsignedWide)b));
    case DIVIDE:
        return b && !is_real(type) ? result(type, a / b) : undefined;
    case REMAINDER:
        return b && result(type, a / b).type ? result(type, a % b) : undefined;
    case BIT_AND:
        return wrapped(type, a & b);
    case BIT_OR:
        return wrapped(type, a | b);
    case BIT_XOR:
        return wrapped(type, a ^ b);
    default:
        return wrapped(&type_int, (op == LESS && a < b) || (op == AT_MOST && a <= b) ||
                                      (op == ABOVE && a > b) || (op == AT_LEAST && a >= b) ||
                                      (op == EQUAL && a == b) || (op == UNEQUAL && a != b));
    }
}

Scalar scalar_operate(Operator op, const Type *type, const Scalar operands[3])
{
    Scalar x[3];

    if (!operands[0].type || !operands[1].type)
        return undefined;
    if (op == ASSIGN)
        return operands[1];
    if (op == SHIFT_LEFT || op == SHIFT_RIGHT)
        return shift(op, operands[0], operands[1]);

    type = op >= MINIMUM ? type : type_common(operands[0].type, operands[1].type);
    for (size_t i = 0; i < 3; i++) {
        x[i] = scalar_convert(operands[i], type);
        if (!x[i].type)
            return undefined;
    }
    return op >= MINIMUM ? call(op, type, x) : combine(op, type, wide(x[0]), wide(x[1]));
}

/* Types, constants, and the table of values that have been translated. */
#include "compiler/translate/translator.h"

enum {
    MOST_LANES = 128
};

IrType shaped_like(IrType lane, IrType shape)
{
    return ir_is_vector(shape) ? llvm.VectorType(lane, ir_lanes(shape)) : lane;
}

IrType host_type(Translator *t, IrType type)
{
    IrType lane = ir_lane_type(type);
    LLVMTypeKind kind = llvm.GetTypeKind(lane);

    if (ir_is_handle(lane))
        return shaped_like(t->i64, type);
    if (kind == LLVMHalfTypeKind)
        return shaped_like(t->i16, type);
    if ((kind == LLVMIntegerTypeKind || ir_is_float(lane)) && ir_lanes(type) <= MOST_LANES)
        return type;
    unit_lacks(t->unit, NULL, "a value of a type that OpenCL C does not have");
    return t->i64;
}

IrType bits_type(Translator *t, IrType host)
{
    IrType lane = ir_lane_type(host);

    if (lane == t->f32)
        return shaped_like(t->i32, host);
    return lane == t->f64 ? shaped_like(t->i64, host) : host;
}

static Ir splat(Ir scalar, IrType type)
{
    Ir lanes[MOST_LANES];

    if (!ir_is_vector(type))
        return scalar;
    for (unsigned i = 0; i < ir_lanes(type); i++)
        lanes[i] = scalar;
    return llvm.ConstVector(lanes, ir_lanes(type));
}

Ir number(IrType type, int64_t value)
{
    IrType lane = ir_lane_type(type);
    return splat(value == -1 ? llvm.ConstAllOnes(lane) : llvm.ConstInt(lane, value, value < 0),
                 type);
}

Ir real(IrType type, double value)
{
    return splat(llvm.ConstReal(ir_lane_type(type), value), type);
}

Ir site_number(Translator *t, Ir instruction)
{
    return number(t->i32, site_of(t->unit, instruction));
}

/* What the kernel leaves unwritten comes from a marker. An undefined constant is clang's own, such
 * as the vector that it builds a literal in. A scalar that is poison was folded from 1 / 0. */
static Held translate_constant(Translator *t, Ir constant)
{
    IrType type = host_type(t, llvm.TypeOf(constant));

    if (llvm.IsPoison(constant) && !ir_is_vector(type))
        return (Held){llvm.ConstNull(type), number(bits_type(t, type), -1)};
    /* A block holds its function's address, but is called without it. */
    if (llvm.IsUndef(constant) || llvm.IsNull(constant) || llvm.IsAFunction(constant))
        return (Held){llvm.ConstNull(type), NULL};
    if (llvm.IsAConstantExpr(constant))
        return translate_operation(t, constant);
    if (llvm.IsAConstantVector(constant)) {
        Ir vector = llvm.ConstNull(type);
        for (unsigned i = 0; i < ir_lanes(type); i++)
            vector =
                BUILD(InsertElement, vector, held_operand(t, constant, i).bits, number(t->i32, i));
        return (Held){vector, NULL};
    }
    if (ir_is_handle(llvm.TypeOf(constant)) ||
        llvm.GetTypeKind(llvm.TypeOf(constant)) == LLVMStructTypeKind) {
        unit_lacks(t->unit, NULL, "a constant of this kind");
        return (Held){llvm.ConstNull(type), NULL};
    }
    return (Held){llvm.ConstBitCast(constant, type), NULL};
}

Held held(Translator *t, Ir value)
{
    size_t index = map_get(&t->value_of, (uintptr_t)value);
    if (index)
        return t->values.at[index - 1];

    unsigned object = map_get(&t->unit->object_of, (uintptr_t)value);
    if (object &&
        (llvm.IsAGlobalVariable(value) || llvm.IsAAllocaInst(value) || llvm.IsAArgument(value)))
        return (Held){llvm.ConstInt(t->i64, pointer_to(object), false), NULL};
    if (llvm.IsConstant(value))
        return translate_constant(t, value);
    unit_lacks(t->unit, value, "this use of a value");
    return (Held){llvm.ConstNull(host_type(t, llvm.TypeOf(value))), NULL};
}

Held held_operand(Translator *t, Ir instruction, unsigned index)
{
    return held(t, ir_operand(instruction, index));
}

void set_held(Translator *t, Ir value, Held translated)
{
    if (t->unit->kernel.is_unchecked ||
        (translated.unwritten && llvm.IsConstant(translated.unwritten) &&
         llvm.IsNull(translated.unwritten)))
        translated.unwritten = NULL;
    APPEND(t->values, translated);
    map_set(&t->value_of, (uintptr_t)value, t->values.count);
}

Ir unwritten_or_zero(Translator *t, Held value)
{
    return value.unwritten ? value.unwritten
                           : llvm.ConstNull(bits_type(t, llvm.TypeOf(value.bits)));
}

Ir either(Translator *t, Ir a, Ir b)
{
    if (a && b && a != b)
        return BUILD(Or, a, b);
    return a ? a : b;
}

Ir lanes_with_any(Translator *t, Ir unwritten)
{
    if (!unwritten || ir_lane_type(llvm.TypeOf(unwritten)) == t->i1)
        return unwritten;
    return BUILD(ICmp, LLVMIntNE, unwritten, llvm.ConstNull(llvm.TypeOf(unwritten)));
}

Ir any(Translator *t, Ir unwritten)
{
    Ir lanes = lanes_with_any(t, unwritten);

    if (!lanes || !ir_is_vector(llvm.TypeOf(lanes)))
        return lanes;
    IrType mask = llvm.IntTypeInContext(t->context, ir_lanes(llvm.TypeOf(lanes)));
    return BUILD(ICmp, LLVMIntNE, BUILD(BitCast, lanes, mask), llvm.ConstNull(mask));
}

Ir spread(Translator *t, Ir unwritten, IrType type)
{
    Ir lanes = lanes_with_any(t, unwritten);
    IrType bits = bits_type(t, type);

    if (!lanes)
        return NULL;
    if (ir_lanes(llvm.TypeOf(lanes)) != ir_lanes(type))
        return BUILD(Select, any(t, lanes), number(bits, -1), number(bits, 0));
    return BUILD(SExtOrBitCast, lanes, bits);
}

/* Integer operations, casts and vectors. Unwritten bits are followed exactly through masks and
 * shifts, so that a kernel may fill a word piece by piece. */
#include "compiler/translate/translator.h"

/* A carry takes an unwritten bit upward, and never down. */
static Ir carry_up(Translator *t, Ir unwritten)
{
    return unwritten ? BUILD(Or, unwritten, BUILD(Neg, unwritten)) : NULL;
}

/* The unwritten bits of `value` that `other` lets through: a 0 decides an and, and a 1 an or. */
static Ir let_through(Translator *t, LLVMOpcode opcode, Held value, Held other)
{
    if (!value.unwritten)
        return NULL;
    Ir open = opcode == LLVMAnd ? other.bits : BUILD(Not, other.bits);
    return BUILD(And, value.unwritten, either(t, open, other.unwritten));
}

/* Anything times a written 0 is 0. */
static Ir unless_times_zero(Translator *t, Held value, Held other)
{
    if (!value.unwritten || (llvm.IsAConstantInt(other.bits) && !llvm.IsNull(other.bits)))
        return value.unwritten;
    IrType type = llvm.TypeOf(value.bits);
    return BUILD(And, value.unwritten, spread(t, either(t, other.bits, other.unwritten), type));
}

static Held combine(Translator *t, LLVMOpcode opcode, Held a, Held b)
{
    Held result = {BUILD(BinOp, opcode, a.bits, b.bits), NULL};

    if (opcode == LLVMAnd || opcode == LLVMOr)
        result.unwritten = either(t, let_through(t, opcode, a, b), let_through(t, opcode, b, a));
    else if (opcode == LLVMXor)
        result.unwritten = either(t, a.unwritten, b.unwritten);
    else if (opcode == LLVMMul)
        result.unwritten =
            carry_up(t, either(t, unless_times_zero(t, a, b), unless_times_zero(t, b, a)));
    else
        result.unwritten = carry_up(t, either(t, a.unwritten, b.unwritten));
    return result;
}

/* clang has masked the count already. */
static Held shift(Translator *t, LLVMOpcode opcode, Held value, Held count)
{
    Ir shifted = value.unwritten ? BUILD(BinOp, opcode, value.unwritten, count.bits) : NULL;

    return (Held){BUILD(BinOp, opcode, value.bits, count.bits),
                  either(t, shifted, spread(t, count.unwritten, llvm.TypeOf(value.bits)))};
}

/* The host would trap where OpenCL C only leaves the result unspecified. */
static Held divide(Translator *t, Ir operation, Held a, Held b)
{
    LLVMOpcode opcode = ir_opcode(operation);
    IrType type = llvm.TypeOf(a.bits);
    unsigned width = llvm.GetIntTypeWidth(ir_lane_type(type));
    Ir is_zero = BUILD(ICmp, LLVMIntEQ, b.bits, number(type, 0));
    Ir overflows = llvm.ConstNull(llvm.TypeOf(is_zero));

    if (opcode == LLVMSDiv || opcode == LLVMSRem) {
        overflows = BUILD(ICmp, LLVMIntEQ, b.bits, number(type, -1));
        Ir lowest = BUILD(Shl, number(type, 1), number(type, width - 1));
        if (!llvm.IsConstant(overflows) || !llvm.IsNull(overflows))
            overflows = BUILD(And, overflows, BUILD(ICmp, LLVMIntEQ, a.bits, lowest));
    }
    Ir divisor = BUILD(Select, BUILD(Or, is_zero, overflows), number(type, 1), b.bits);
    Held result = {BUILD(BinOp, opcode, a.bits, divisor),
                   spread(t, either(t, a.unwritten, b.unwritten), type)};

    /* An unwritten divisor is the cause, whatever it happens to be. */
    if (b.unwritten)
        is_zero = BUILD(And, is_zero, BUILD(Not, lanes_with_any(t, b.unwritten)));
    result = unspecified_if(t, operation, result, is_zero, "an integer division by zero");
    return unspecified_if(t, operation, result, overflows,
                          "a division of the lowest integer by -1");
}

static Held compare(Translator *t, LLVMIntPredicate predicate, Held a, Held b)
{
    Ir unwritten = either(t, a.unwritten, b.unwritten);
    Held result = {BUILD(ICmp, predicate, a.bits, b.bits), lanes_with_any(t, unwritten)};

    /* A written bit that differs settles whether they are equal. */
    if (unwritten && (predicate == LLVMIntEQ || predicate == LLVMIntNE)) {
        Ir differing = BUILD(And, BUILD(Xor, a.bits, b.bits), BUILD(Not, unwritten));
        result.unwritten = BUILD(And, result.unwritten, BUILD(IsNull, differing));
    }
    return result;
}

/* The pointer that a value is or was cast from, or NULL. */
static Ir as_pointer(Translator *t, Ir value)
{
    if (ir_opcode(value) == LLVMPtrToInt && llvm.TypeOf(value) == t->i64)
        return ir_operand(value, 0);
    return llvm.GetTypeKind(llvm.TypeOf(value)) == LLVMPointerTypeKind ? value : NULL;
}

/* An operand of a comparison or a subtraction. Two pointers may name different objects, and yet
 * point into one buffer. */
static Held comparable(Translator *t, Ir operation, unsigned index)
{
    Ir a = as_pointer(t, ir_operand(operation, 0)), b = as_pointer(t, ir_operand(operation, 1));
    Held value = held_operand(t, operation, index);

    if (!a || !b || llvm.IsNull(a) || llvm.IsNull(b) || ir_base(a) == ir_base(b))
        return value;

    Ir centred = BUILD(Add, value.bits, number(t->i64, (int64_t)(pointer_to(1) / 2)));
    Ir object = BUILD(BinOp, LLVMLShr, centred, number(t->i64, OBJECT_SHIFT));
    Ir count = number(t->i64, (int64_t)t->unit->kernel.variables.count);
    object = BUILD(Select, BUILD(ICmp, LLVMIntULT, object, count), object, number(t->i64, 0));

    Ir row = host_offset(t, t->readable, BUILD(Mul, object, number(t->i64, sizeof(Readable))));
    Ir distance = host_load(t, t->i64, host_field(t, row, offsetof(Readable, to_comparable)));
    return (Held){BUILD(Add, value.bits, distance), value.unwritten};
}

Held choose(Translator *t, Held condition, Held yes, Held no)
{
    Held result = {BUILD(Select, condition.bits, yes.bits, no.bits), NULL};

    if (yes.unwritten || no.unwritten)
        result.unwritten =
            BUILD(Select, condition.bits, unwritten_or_zero(t, yes), unwritten_or_zero(t, no));
    result.unwritten =
        either(t, result.unwritten, spread(t, condition.unwritten, llvm.TypeOf(yes.bits)));
    return result;
}

static Ir cast_bits(Translator *t, LLVMOpcode opcode, Ir value, IrType type)
{
    if (!value || llvm.TypeOf(value) == type)
        return value;
    if (opcode == LLVMPtrToInt || opcode == LLVMIntToPtr)
        return BUILD(IntCast2, value, type, false);
    return BUILD(Cast, opcode, value, type);
}

static Held cast(Translator *t, Ir operation)
{
    Held value = held_operand(t, operation, 0);
    IrType type = host_type(t, llvm.TypeOf(operation));

    return (Held){cast_bits(t, ir_opcode(operation), value.bits, type),
                  cast_bits(t, ir_opcode(operation), value.unwritten, bits_type(t, type))};
}

/* An extractelement or an insertelement. */
static Held access_lane(Translator *t, Ir operation)
{
    bool inserts = ir_opcode(operation) == LLVMInsertElement;
    Held vector = held_operand(t, operation, 0);
    Held index = held_operand(t, operation, inserts ? 2 : 1);
    Ir wide = BUILD(IntCast2, index.bits, t->i64, false);
    Ir is_outside =
        BUILD(ICmp, LLVMIntUGE, wide, number(t->i64, ir_lanes(llvm.TypeOf(vector.bits))));
    Ir lane = BUILD(Select, is_outside, number(t->i64, 0), wide);
    Held result = {0};

    if (inserts) {
        Held value = held_operand(t, operation, 1);
        result.bits = BUILD(InsertElement, vector.bits, value.bits, lane);
        if (vector.unwritten || value.unwritten)
            result.unwritten = BUILD(InsertElement, unwritten_or_zero(t, vector),
                                     unwritten_or_zero(t, value), lane);
    } else {
        result.bits = BUILD(ExtractElement, vector.bits, lane);
        result.unwritten = vector.unwritten ? BUILD(ExtractElement, vector.unwritten, lane) : NULL;
    }
    result.unwritten =
        either(t, result.unwritten, spread(t, index.unwritten, llvm.TypeOf(result.bits)));
    return unspecified_if(t, operation, result, is_outside, "an index past the end of a vector");
}

/* A lane that the mask leaves open is a written one, as undefined constants are. */
static Held shuffle(Translator *t, Ir operation)
{
    Held a = held_operand(t, operation, 0);
    Held b = held_operand(t, operation, 1);
    unsigned count = llvm.GetNumMaskElements(operation);
    Ir *lanes = NEW(Ir, count);

    for (unsigned i = 0; i < count; i++) {
        int from = llvm.GetMaskValue(operation, i);
        lanes[i] = number(t->i32, from < 0 ? (int64_t)ir_lanes(llvm.TypeOf(a.bits)) : from);
    }
    Ir mask = llvm.ConstVector(lanes, count);
    free(lanes);

    Held result = {BUILD(ShuffleVector, a.bits, b.bits, mask), NULL};
    if (a.unwritten || b.unwritten)
        result.unwritten =
            BUILD(ShuffleVector, unwritten_or_zero(t, a), unwritten_or_zero(t, b), mask);
    return result;
}

/* The only structs in registers are of arithmetic that is checked: a result, and an overflow. */
static Held extract_checked(Translator *t, Ir operation)
{
    Ir call = ir_operand(operation, 0);

    if (!strstr(ir_callee(call), ".with.overflow.")) {
        unit_lacks(t->unit, operation, "a struct in registers");
        return (Held){llvm.ConstNull(host_type(t, llvm.TypeOf(operation))), NULL};
    }
    if (llvm.GetIndices(operation)[0] == 0)
        return combine(t, checked_operation(call), held_operand(t, call, 0),
                       held_operand(t, call, 1));
    Held pair = held(t, call);
    return (Held){BUILD(ExtractValue, pair.bits, 1), lanes_with_any(t, pair.unwritten)};
}

Held translate_operation(Translator *t, Ir operation)
{
    LLVMOpcode opcode = ir_opcode(operation);

    if (has_signed_lanes(operation))
        check_lanes(t, operation);
    switch (opcode) {
    case LLVMSub:
        return combine(t, opcode, comparable(t, operation, 0), comparable(t, operation, 1));
    case LLVMAdd:
    case LLVMMul:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        return combine(t, opcode, held_operand(t, operation, 0), held_operand(t, operation, 1));
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        return shift(t, opcode, held_operand(t, operation, 0), held_operand(t, operation, 1));
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
        return divide(t, operation, held_operand(t, operation, 0), held_operand(t, operation, 1));
    case LLVMICmp:
        return compare(t, llvm.GetICmpPredicate(operation), comparable(t, operation, 0),
                       comparable(t, operation, 1));
    case LLVMSelect:
        member_select(t, operation);
        return choose(t, held_operand(t, operation, 0), held_operand(t, operation, 1),
                      held_operand(t, operation, 2));
    case LLVMFNeg:
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFRem:
    case LLVMFCmp:
    case LLVMFPExt:
    case LLVMFPTrunc:
        return translate_float_operation(t, operation);
    case LLVMFPToSI:
    case LLVMFPToUI:
        return float_to_integer(t, operation, opcode == LLVMFPToSI);
    case LLVMSIToFP:
    case LLVMUIToFP:
        return integer_to_float(t, operation, opcode == LLVMSIToFP);
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        return cast(t, operation);
    case LLVMFreeze:
        return held_operand(t, operation, 0);
    case LLVMGetElementPtr:
        return address_up_to(t, operation, llvm.GetNumOperands(operation));
    case LLVMExtractElement:
    case LLVMInsertElement:
        return access_lane(t, operation);
    case LLVMShuffleVector:
        return shuffle(t, operation);
    case LLVMExtractValue:
        return extract_checked(t, operation);
    default:
        unit_lacks(t->unit, llvm.IsAInstruction(operation),
                   "an operation of clang's that OpenCL C does not have");
        return (Held){number(t->i64, 0), NULL};
    }
}

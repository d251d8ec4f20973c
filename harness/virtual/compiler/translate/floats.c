/* Floating-point operations. A lane of a result is unwritten if any bit of an operand's lane is. */
#include "base/device.h"
#include "base/half.h"
#include "compiler/translate/translator.h"

#include <float.h>
#include <math.h>

static bool is_half(IrType type)
{
    return llvm.GetTypeKind(ir_lane_type(type)) == LLVMHalfTypeKind;
}

/* These two take and give whole registers, which leaves no doubt about the upper bits. */
static float widen_half(uint32_t bits)
{
    return half_to_float(bits);
}

static uint32_t round_to_half(double value)
{
    return half_from_double(value);
}

static Ir call_by_lane(Translator *t, uintptr_t function, Ir value, IrType result_lane)
{
    IrType type = llvm.TypeOf(value);
    if (!ir_is_vector(type))
        return CALL(result_lane, function, value);

    Ir result = llvm.ConstNull(shaped_like(result_lane, type));
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        Ir lane = number(t->i32, i);
        result = BUILD(InsertElement, result,
                       CALL(result_lane, function, BUILD(ExtractElement, value, lane)), lane);
    }
    return result;
}

/* clang marks the functions that were built with -cl-denorms-are-zero. */
static bool flushes_denormals(const Translator *t)
{
    static const char mark[] = "denormal-fp-math-f32";

    return the_device()->flushes_denormals ||
           llvm.GetStringAttributeAtIndex(t->unit->function, LLVMAttributeFunctionIndex, mark,
                                          sizeof mark - 1);
}

static Ir flush_denormal(Translator *t, Ir value)
{
    IrType type = llvm.TypeOf(value);

    if (ir_lane_type(type) != t->f32 || !flushes_denormals(t))
        return value;
    Ir is_tiny = BUILD(FCmp, LLVMRealOLT, emit_intrinsic(t, "llvm.fabs", &type, 1, &value, 1),
                       real(type, FLT_MIN));
    return BUILD(Select, is_tiny, BUILD(FMul, value, real(type, 0)), value);
}

Ir widen_float(Translator *t, Ir bits, IrType type)
{
    if (!is_half(type))
        return flush_denormal(t, bits);
    return call_by_lane(t, (uintptr_t)widen_half, BUILD(ZExt, bits, shaped_like(t->i32, type)),
                        t->f32);
}

Ir narrow_float(Translator *t, Ir value, IrType type)
{
    if (!is_half(type))
        return flush_denormal(t, BUILD(FPCast, value, type));
    Ir wide = BUILD(FPCast, value, shaped_like(t->f64, type));
    return BUILD(Trunc, call_by_lane(t, (uintptr_t)round_to_half, wide, t->i32),
                 host_type(t, type));
}

static Ir float_operand(Translator *t, Ir instruction, unsigned index)
{
    Ir operand = ir_operand(instruction, index);
    return widen_float(t, held(t, operand).bits, llvm.TypeOf(operand));
}

Held translate_float_operation(Translator *t, Ir instruction)
{
    IrType type = llvm.TypeOf(instruction);
    LLVMOpcode opcode = ir_opcode(instruction);
    Ir unwritten = held_operand(t, instruction, 0).unwritten;
    Ir left = float_operand(t, instruction, 0);

    if (opcode == LLVMFNeg)
        return (Held){narrow_float(t, BUILD(FNeg, left), type), unwritten};
    if (opcode == LLVMFPExt || opcode == LLVMFPTrunc)
        return (Held){narrow_float(t, left, type), spread(t, unwritten, host_type(t, type))};

    Ir right = float_operand(t, instruction, 1);
    unwritten = either(t, unwritten, held_operand(t, instruction, 1).unwritten);
    if (opcode == LLVMFCmp)
        return (Held){BUILD(FCmp, llvm.GetFCmpPredicate(instruction), left, right),
                      lanes_with_any(t, unwritten)};
    return (Held){narrow_float(t, BUILD(BinOp, opcode, left, right), type), unwritten};
}

/* GPUs saturate, so that is the value that a kernel gets. */
Held float_to_integer(Translator *t, Ir instruction, bool is_signed)
{
    IrType type = llvm.TypeOf(instruction);
    Ir value = float_operand(t, instruction, 0);
    IrType types[] = {type, llvm.TypeOf(value)};
    double limit = ldexp(1, (int)llvm.GetIntTypeWidth(ir_lane_type(type)) - is_signed);

    Ir whole = emit_intrinsic(t, "llvm.trunc", &types[1], 1, &value, 1);
    Ir is_outside =
        BUILD(Or, BUILD(FCmp, LLVMRealULT, whole, real(types[1], is_signed ? -limit : 0)),
              BUILD(FCmp, LLVMRealUGE, whole, real(types[1], limit)));
    Held result = {
        emit_intrinsic(t, is_signed ? "llvm.fptosi.sat" : "llvm.fptoui.sat", types, 2, &value, 1),
        spread(t, held_operand(t, instruction, 0).unwritten, type)};
    return unspecified_if(t, instruction, result, is_outside,
                          "the conversion of a float that does not fit its integer type");
}

Held integer_to_float(Translator *t, Ir instruction, bool is_signed)
{
    IrType type = llvm.TypeOf(instruction);
    Held value = held_operand(t, instruction, 0);
    IrType exact = is_half(type) ? shaped_like(t->f64, type) : type;

    return (Held){
        narrow_float(t, BUILD(Cast, is_signed ? LLVMSIToFP : LLVMUIToFP, value.bits, exact), type),
        spread(t, value.unwritten, host_type(t, type))};
}

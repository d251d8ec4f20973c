/* Signed overflow: in scalars, which clang checks, and in vectors, which it does not. */
#include "compiler/translate/translator.h"

LLVMOpcode checked_operation(Ir call)
{
    if (strstr(ir_callee(call), "mul"))
        return LLVMMul;
    return strstr(ir_callee(call), "add") ? LLVMAdd : LLVMSub;
}

static const char signs[] = {[LLVMAdd] = '+', [LLVMSub] = '-', [LLVMMul] = '*'};

/* clang's check is: br (xor (extractvalue (call ...), 1), true), on, trap. */
void check_overflow(Translator *t, Ir branch)
{
    Held is_fine = held(t, llvm.GetCondition(branch));
    Ir call = llvm.GetCondition(branch);

    while (llvm.IsAInstruction(call) && ir_opcode(call) != LLVMCall)
        call = ir_operand(call, 0);
    if (!llvm.IsAInstruction(call))
        return;

    CALL_IF(BUILD(Not, either(t, is_fine.bits, is_fine.unwritten)), machine_overflow,
            site_number(t, call), number(t->i32, signs[checked_operation(call)]),
            BUILD(IntCast2, held_operand(t, call, 0).bits, t->i64, true),
            BUILD(IntCast2, held_operand(t, call, 1).bits, t->i64, true));
}

/* A vector's first lane for which a condition holds, as 64 bits. */
static Ir first_lane(Translator *t, Ir vector, Ir condition)
{
    IrType mask = llvm.IntTypeInContext(t->context, ir_lanes(llvm.TypeOf(vector)));
    Ir operands[] = {BUILD(ZExt, BUILD(BitCast, condition, mask), t->i32), number(t->i1, 0)};
    Ir lane = emit_intrinsic(t, "llvm.cttz", &t->i32, 1, operands, COUNT_OF(operands));

    return BUILD(IntCast2, BUILD(ExtractElement, vector, lane), t->i64, true);
}

void check_lanes(Translator *t, Ir operation)
{
    static const char *const checked[] = {[LLVMAdd] = "llvm.sadd.with.overflow",
                                          [LLVMSub] = "llvm.ssub.with.overflow",
                                          [LLVMMul] = "llvm.smul.with.overflow"};
    LLVMOpcode opcode = ir_opcode(operation);
    Held a = held_operand(t, operation, 0);
    Held b = held_operand(t, operation, 1);
    IrType type = llvm.TypeOf(a.bits);
    Ir pair = emit_intrinsic(t, checked[opcode], &type, 1, (Ir[]){a.bits, b.bits}, 2);
    Ir is_fine = either(t, BUILD(Not, BUILD(ExtractValue, pair, 1)),
                        lanes_with_any(t, either(t, a.unwritten, b.unwritten)));
    Ir overflows = BUILD(Not, is_fine);

    CALL_IF(any(t, overflows), machine_overflow, site_number(t, operation),
            number(t->i32, signs[opcode]), first_lane(t, a.bits, overflows),
            first_lane(t, b.bits, overflows));
}

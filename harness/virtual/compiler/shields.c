/* LLVM's inliner folds what it copies. It would turn x / x into 1, and a sum of constants that
 * overflows into a trap, and would forget which member an address is of. So for as long as it runs,
 * such operands go through a call of which it knows nothing. */
#include "compiler/unit.h"

#define SHIELD "clvet.shield"

typedef struct {
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    Map function_of; /* by the type that it takes and returns */
} Shielder;

static void shield(Shielder *shielder, Ir instruction, unsigned index)
{
    Ir operand = ir_operand(instruction, index);
    IrType type = llvm.TypeOf(operand);
    IrType signature = llvm.FunctionType(type, &type, 1, false);
    Ir function = (Ir)map_get(&shielder->function_of, (uintptr_t)type);

    if (!function) {
        function = llvm.AddFunction(shielder->module, SHIELD, signature);
        map_set(&shielder->function_of, (uintptr_t)type, (uintptr_t)function);
    }
    llvm.PositionBuilderBefore(shielder->builder, instruction);
    llvm.SetOperand(instruction, index,
                    llvm.BuildCall2(shielder->builder, signature, function, &operand, 1, ""));
}

/* `p[0]` may fold, which lets a scalar that p points to go into a register. */
static bool is_plain_dereference(Ir gep)
{
    return llvm.GetNumOperands(gep) == 2 && llvm.IsNull(ir_operand(gep, 1));
}

static void shield_operands(Shielder *shielder, Ir instruction)
{
    switch (ir_opcode(instruction)) {
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
        if (division_may_fail(instruction)) {
            shield(shielder, instruction, 0);
            shield(shielder, instruction, 1);
        }
        break;
    case LLVMFPToSI:
    case LLVMFPToUI:
        shield(shielder, instruction, 0);
        break;
    case LLVMExtractElement:
    case LLVMInsertElement:
        if (lane_may_be_outside(instruction)) {
            shield(shielder, instruction, 0);
            shield(shielder, instruction, llvm.GetNumOperands(instruction) - 1);
        }
        break;
    case LLVMGetElementPtr:
        if (!is_plain_dereference(instruction))
            shield(shielder, instruction, 1);
        break;
    default:
        if (strstr(ir_callee(instruction), ".with.overflow.") || has_signed_lanes(instruction))
            shield(shielder, instruction, 0);
        break;
    }
}

void shields_raise(Unit *unit, LLVMBuilderRef builder)
{
    Shielder shielder = {.module = unit->module, .builder = builder};

    /* Otherwise a read past the end of a table would be folded too. */
    EACH_GLOBAL (global, unit->module)
        llvm.SetGlobalConstant(global, false);
    EACH_FUNCTION (function, unit->module) {
        if (function == unit->function)
            continue;
        EACH_INSTRUCTION (instruction, function)
            shield_operands(&shielder, instruction);
    }
    map_clear(&shielder.function_of);
}

void shields_lower(Unit *unit)
{
    EACH_FUNCTION (function, unit->module) {
        if (!starts_with(ir_name(function), SHIELD))
            continue;
        while (llvm.GetFirstUse(function)) {
            Ir call = llvm.GetUser(llvm.GetFirstUse(function));
            llvm.ReplaceAllUsesWith(call, ir_operand(call, 0));
            llvm.InstructionEraseFromParent(call);
        }
    }
}

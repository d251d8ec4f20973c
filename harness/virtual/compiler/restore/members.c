/* The address of a local or program-scope variable is a constant, so LLVM folds that of its first
 * member into it, and nothing tells `s.a` from `(local int *)&s`. An annotated member is reached
 * through a call, which does not fold. */
#include "compiler/restore/restore.h"

char *annotate_members(const char *source)
{
    return format_text("#pragma clang attribute clvet.push "
                       "(__attribute__((annotate(\"\"))), apply_to = field)\n"
                       "#line 1\n%s\n\n#pragma clang attribute clvet.pop\n",
                       source);
}

/* With typed pointers, the member's address is cast to a pointer to bytes and back. */
static Ir cast_back(Ir annotation)
{
    LLVMUseRef use = llvm.GetFirstUse(annotation);
    bool is_cast = use && !llvm.GetNextUse(use) && ir_opcode(llvm.GetUser(use)) == LLVMBitCast;
    return is_cast ? llvm.GetUser(use) : annotation;
}

static void mark_selections(Ir member)
{
    EACH_USE (use, member) {
        if (ir_opcode(llvm.GetUser(use)) == LLVMGetElementPtr)
            ir_mark(llvm.GetUser(use), IN_MEMBER);
    }
}

static void remove_annotation(Ir annotation)
{
    Ir address = ir_operand(annotation, 0);
    Ir member = cast_back(annotation);

    if (llvm.IsConstant(address))
        mark_selections(member);
    if (member != annotation && ir_opcode(address) == LLVMBitCast &&
        llvm.TypeOf(ir_operand(address, 0)) == llvm.TypeOf(member)) {
        llvm.ReplaceAllUsesWith(member, ir_operand(address, 0));
        llvm.InstructionEraseFromParent(member);
    }
    llvm.ReplaceAllUsesWith(annotation, address);
    llvm.InstructionEraseFromParent(annotation);
    if (llvm.IsAInstruction(address) && ir_opcode(address) == LLVMBitCast &&
        !llvm.GetFirstUse(address))
        llvm.InstructionEraseFromParent(address);
}

void restore_members(LLVMModuleRef module)
{
    EACH_FUNCTION (function, module) {
        while (starts_with(ir_name(function), "llvm.ptr.annotation") && llvm.GetFirstUse(function))
            remove_annotation(llvm.GetUser(llvm.GetFirstUse(function)));
    }
}

/* A function returns a struct by writing its caller's memory. If it ends without a `return`, that
 * memory would keep what an earlier call left there. So a function that may end so first copies an
 * unwritten struct to it. */
#include "compiler/unit.h"

/* The type of the struct that it returns through its first parameter, or NULL. */
static IrType returned_struct(Ir function)
{
    static const char name[] = "sret";
    LLVMAttributeRef attribute = llvm.GetEnumAttributeAtIndex(
        function, 1, llvm.GetEnumAttributeKindForName(name, strlen(name)));
    return attribute ? llvm.GetTypeAttributeValue(attribute) : NULL;
}

/* Only a `return` touches the result, since clang is told to put no variable there. */
static bool may_miss_return(Ir function)
{
    Map has_return = {0};
    IrWalk walk = {0};
    bool misses = false;

    EACH_USE (use, llvm.GetParam(function, 0)) {
        Ir user = llvm.GetUser(use);
        /* clang keeps the result's address for a debugger. */
        if (ir_opcode(user) != LLVMStore && llvm.InstructionGetDebugLoc(user))
            map_set(&has_return, (uintptr_t)llvm.GetInstructionParent(user), true);
    }
    walk_add(&walk, llvm.GetBasicBlockTerminator(llvm.GetFirstBasicBlock(function)));
    for (Ir end; !misses && (end = walk_next(&walk));) {
        if (map_get(&has_return, (uintptr_t)llvm.GetInstructionParent(end)))
            continue;
        misses = ir_opcode(end) == LLVMRet;
        for (unsigned i = 0; i < llvm.GetNumSuccessors(end); i++)
            walk_add(&walk, llvm.GetBasicBlockTerminator(llvm.GetSuccessor(end, i)));
    }
    walk_end(&walk);
    map_clear(&has_return);
    return misses;
}

void mark_struct_result(Unit *unit, LLVMBuilderRef builder, Ir function)
{
    IrType type = returned_struct(function);
    if (!type || !may_miss_return(function))
        return;

    LLVMContextRef context = unit->program->context;
    Ir last = llvm.GetBasicBlockTerminator(llvm.GetLastBasicBlock(function));
    Ir size = llvm.ConstInt(llvm.IntTypeInContext(context, 64),
                            llvm.ABISizeOfType(unit->layout, type), false);
    Ir body = ir_first(function);

    while (ir_opcode(body) == LLVMAlloca)
        body = ir_next(body);
    llvm.PositionBuilderBefore(builder, body);
    llvm.SetCurrentDebugLocation2(builder, llvm.InstructionGetDebugLoc(last));
    Ir unwritten = llvm.BuildAlloca(builder, type, "retval");
    Ir copy = llvm.BuildMemCpy(builder, llvm.GetParam(function, 0), 1, unwritten, 1, size);
    ir_mark(copy, NO_RESULT);
}

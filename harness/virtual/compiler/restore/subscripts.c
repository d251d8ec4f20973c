/* LLVM folds `m[0][3]` on a local or program-scope `m[2][3]` into the address of `m[1][0]`. clang's
 * sanitizer checks each subscript before that, so its checks of constants tell where one was. All
 * its checks are then removed, since the machine has its own. */
#include "compiler/unit.h"

static bool is_folded(Ir value)
{
    return llvm.IsConstant(value) && llvm.IsAGlobalVariable(ir_base(value));
}

/* clang takes the vector of a component, like the word of an atomic, for a mere address. It gives
 * no warning for those, and its check allows an index just past the end. */
static bool accesses_by_address(Ir instruction)
{
    return (ir_opcode(instruction) == LLVMLoad && ir_is_vector(llvm.TypeOf(instruction))) ||
           (starts_with(ir_callee(instruction), "_Z") && strstr(ir_callee(instruction), "atom") &&
            llvm.GetNumArgOperands(instruction));
}

/* The operand through which an instruction reaches memory or selects within it, or NULL. */
static Ir folded_address_of(Ir instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    bool is_copy = starts_with(ir_callee(instruction), "llvm.memcpy");
    bool is_first = opcode == LLVMLoad || opcode == LLVMGetElementPtr || is_copy ||
                    accesses_by_address(instruction);

    if (is_first && is_folded(ir_operand(instruction, 0)))
        return ir_operand(instruction, 0);
    if ((opcode == LLVMStore || is_copy) && is_folded(ir_operand(instruction, 1)))
        return ir_operand(instruction, 1);
    return NULL;
}

static bool is_array(IrType type)
{
    return llvm.GetTypeKind(type) == LLVMArrayTypeKind;
}

static bool accesses_rows_by_address(Ir instruction)
{
    if (!accesses_by_address(instruction) || !folded_address_of(instruction))
        return false;
    IrType type = llvm.GlobalGetValueType(ir_base(folded_address_of(instruction)));
    return is_array(type) && is_array(llvm.GetElementType(type));
}

bool may_hide_bad_subscript(LLVMModuleRef module, const char *log)
{
    EACH_FUNCTION (function, module) {
        EACH_INSTRUCTION (instruction, function) {
            if (accesses_rows_by_address(instruction))
                return true;
        }
    }
    return strstr(log, "[-Warray-bounds]");
}

static bool is_check(Ir branch)
{
    return ir_opcode(branch) == LLVMBr && llvm.IsConditional(branch) &&
           starts_with(llvm.GetBasicBlockName(llvm.GetSuccessor(branch, 1)),
                       "handler.out_of_bounds");
}

typedef struct {
    int64_t index, length;
} Subscript;

/* The handler takes its data and the index. The data has a place and then the array's type, which
 * has two numbers and a name such as `int[3]`. Returns false if the index is no constant. */
static bool read_subscript(Ir check, Subscript *subscript)
{
    Ir handler =
        llvm.GetPreviousInstruction(llvm.GetBasicBlockTerminator(llvm.GetSuccessor(check, 1)));
    if (!ir_is_number(ir_operand(handler, 1), &subscript->index))
        return false;
    /* An int comes without its sign. */
    if (subscript->index >> 32 == 0)
        subscript->index = (int32_t)subscript->index;

    Ir data = llvm.GetInitializer(ir_base(ir_operand(handler, 0)));
    Ir type = llvm.GetInitializer(ir_base(ir_operand(data, 1)));
    size_t size = 0;
    const char *bracket = strchr(llvm.GetAsString(ir_operand(type, 2), &size), '[');
    subscript->length = bracket ? strtoll(bracket + 1, NULL, 10) : 0;
    return bracket;
}

/* The first instruction after a check to use a folded address, or NULL if this one did not fold. */
static Ir user_after(Ir check, int64_t index)
{
    Ir next = llvm.GetFirstInstruction(llvm.GetSuccessor(check, 0));
    int64_t last = 0;

    if (ir_opcode(next) == LLVMGetElementPtr &&
        ir_is_number(ir_operand(next, llvm.GetNumOperands(next) - 1), &last) && last == index)
        return NULL;
    while (next && !folded_address_of(next)) {
        bool goes_on = is_check(next) || is_overflow_check(next);
        next = goes_on ? llvm.GetFirstInstruction(llvm.GetSuccessor(next, 0))
                       : llvm.GetNextInstruction(next);
    }
    return next;
}

/* `&m[0][3]` is a right address, so the access must be of the very expression that was checked.
 * A call's place is that of its name, which comes before its arguments. */
static bool accesses_the_end(Ir check, Ir user)
{
    if (!accesses_rows_by_address(user))
        return false;
    if (ir_opcode(user) == LLVMLoad)
        return user == llvm.GetFirstInstruction(llvm.GetSuccessor(check, 0));

    VirtualFrame argument = frame_of(location_of(check));
    VirtualFrame call = frame_of(location_of(user));
    return call.line < argument.line ||
           (call.line == argument.line && call.column < argument.column);
}

static VirtualAction action_of(Ir user, Ir address)
{
    LLVMUseRef use = llvm.GetFirstUse(user);
    bool writes = ir_opcode(user) == LLVMStore;

    if (ir_opcode(user) == LLVMGetElementPtr && use)
        return action_of(llvm.GetUser(use), user);
    /* clang sets a component by loading the whole vector. */
    if (ir_opcode(user) == LLVMLoad)
        writes = use && ir_opcode(llvm.GetUser(use)) == LLVMInsertElement &&
                 ir_operand(llvm.GetUser(use), 0) == user;
    if (ir_opcode(user) == LLVMCall)
        writes = ir_operand(user, 0) == address;
    return writes ? ACTION_WRITE : ACTION_READ;
}

static void mark_if_bad(LLVMModuleRef module, LLVMBuilderRef builder, Ir check)
{
    Subscript subscript = {0};
    if (!read_subscript(check, &subscript))
        return;

    bool fails = llvm.IsNull(llvm.GetCondition(check));
    Ir user =
        fails || subscript.index == subscript.length ? user_after(check, subscript.index) : NULL;
    if (!user || !(fails || accesses_the_end(check, user)))
        return;

    LLVMContextRef context = llvm.GetModuleContext(module);
    IrType number = llvm.IntTypeInContext(context, 64);
    IrType type = llvm.FunctionType(llvm.VoidTypeInContext(context),
                                    (IrType[]){number, number, number, number}, 4, false);
    Ir marker = llvm.GetNamedFunction(module, BAD_SUBSCRIPT);
    Ir address = folded_address_of(user);

    llvm.PositionBuilderBefore(builder, user);
    Ir operands[] = {llvm.BuildCast(builder, LLVMPtrToInt, address, number, ""),
                     llvm.ConstInt(number, subscript.index, true),
                     llvm.ConstInt(number, subscript.length, true),
                     llvm.ConstInt(number, action_of(user, address), false)};
    llvm.BuildCall2(builder, type, marker ? marker : llvm.AddFunction(module, BAD_SUBSCRIPT, type),
                    operands, COUNT_OF(operands), "");
}

static void remove_check(LLVMBuilderRef builder, Ir check)
{
    IrBlock failure = llvm.GetSuccessor(check, 1);

    llvm.PositionBuilderBefore(builder, check);
    llvm.BuildBr(builder, llvm.GetSuccessor(check, 0));
    llvm.InstructionEraseFromParent(check);
    llvm.DeleteBasicBlock(failure);
}

void restore_subscripts(LLVMModuleRef module)
{
    LLVMBuilderRef builder = llvm.CreateBuilderInContext(llvm.GetModuleContext(module));
    IrList checks = {0};

    EACH_FUNCTION (function, module) {
        EACH_BLOCK (block, function) {
            if (is_check(llvm.GetBasicBlockTerminator(block)))
                APPEND(checks, llvm.GetBasicBlockTerminator(block));
        }
    }
    for (size_t i = 0; i < checks.count; i++)
        mark_if_bad(module, builder, checks.at[i]);
    for (size_t i = 0; i < checks.count; i++)
        remove_check(builder, checks.at[i]);
    free(checks.at);
    llvm.DisposeBuilder(builder);
}

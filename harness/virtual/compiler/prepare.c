/* Makes a kernel one function, with its scalars in registers.
 *
 * No pass that optimises may run, since it could remove a fault before it is seen. Even mem2reg
 * would give an unwritten variable any value it likes. So each first gets the result of a marker,
 * which LLVM must take for an ordinary call. */
#include "compiler/unit.h"

static void set_attribute(Ir function, const char *name, bool is_set)
{
    LLVMContextRef context = llvm.GetTypeContext(llvm.TypeOf(function));
    unsigned kind = llvm.GetEnumAttributeKindForName(name, strlen(name));

    if (is_set)
        llvm.AddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                 llvm.CreateEnumAttribute(context, kind, 0));
    else
        llvm.RemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
}

static void keep_only_the_kernel(Unit *unit)
{
    EACH_FUNCTION (function, unit->module) {
        if (function == unit->function || llvm.IsDeclaration(function))
            continue;
        llvm.SetLinkage(function, LLVMInternalLinkage);
        llvm.SetComdat(function, NULL);
        set_attribute(function, "optnone", false);
        set_attribute(function, "noinline", false);
        set_attribute(function, "alwaysinline", true);
    }
    EACH_GLOBAL (global, unit->module) {
        if (!llvm.IsDeclaration(global) && !starts_with(ir_name(global), "llvm."))
            llvm.SetLinkage(global, LLVMInternalLinkage);
    }
    run_passes(unit->module, "globaldce", NULL);
}

/* Whether its address is kept in another variable, or returned. */
static bool escapes(Ir pointer)
{
    EACH_USE (use, pointer) {
        Ir user = llvm.GetUser(use);
        switch (ir_opcode(user)) {
        case LLVMLoad:
        case LLVMICmp:
            break;
        case LLVMCall:
            /* It may return the address. */
            if (ir_is_handle(llvm.TypeOf(user)) && escapes(user))
                return true;
            break;
        case LLVMStore:
            if (ir_operand(user, 0) == pointer)
                return true;
            break;
        case LLVMGetElementPtr:
        case LLVMBitCast:
        case LLVMAddrSpaceCast:
            if (escapes(user))
                return true;
            break;
        default:
            return true;
        }
    }
    return false;
}

static bool needs_marker(Ir variable)
{
    LLVMTypeKind kind = llvm.GetTypeKind(llvm.GetAllocatedType(variable));
    const char *name = ir_name(variable);

    /* The last two are clang's own, for a parameter and for a jump out of a block. */
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && !strstr(name, ".addr") &&
           !starts_with(name, "cleanup.");
}

/* `place` lends its line. */
static Ir call_marker(Unit *unit, LLVMBuilderRef builder, const char *name, IrType result,
                      Ir before, Ir place)
{
    IrType type = llvm.FunctionType(result, NULL, 0, false);
    char *marker_name = format_text(UNWRITTEN_MARKER "%s.", name);
    Ir marker = llvm.AddFunction(unit->module, marker_name, type);

    free(marker_name);
    llvm.PositionBuilderBefore(builder, before);
    llvm.SetCurrentDebugLocation2(builder, llvm.InstructionGetDebugLoc(place));
    return llvm.BuildCall2(builder, type, marker, NULL, 0, "");
}

static void mark_unwritten(Unit *unit, LLVMBuilderRef builder, Ir variable, Ir before, Ir place)
{
    Ir value = call_marker(unit, builder, ir_name(variable), llvm.GetAllocatedType(variable),
                           before, place);
    llvm.BuildStore(builder, value, variable);
}

/* clang leaves poison for an integer that it has folded from constants with no defined result. */
static void mark_folded_faults(Unit *unit, LLVMBuilderRef builder, Ir function)
{
    EACH_INSTRUCTION (user, function) {
        for (int i = 0; i < llvm.GetNumOperands(user); i++) {
            Ir operand = ir_operand(user, i);
            IrType type = llvm.TypeOf(operand);
            if (!llvm.IsPoison(operand) || llvm.GetTypeKind(type) != LLVMIntegerTypeKind)
                continue;
            Ir before = ir_opcode(user) == LLVMPHI
                            ? llvm.GetBasicBlockTerminator(llvm.GetIncomingBlock(user, i))
                            : user;
            llvm.SetOperand(user, i, call_marker(unit, builder, FOLDED_FAULT, type, before, user));
        }
    }
}

static void mark_variables(Unit *unit, LLVMBuilderRef builder, Ir function)
{
    Ir last = llvm.GetBasicBlockTerminator(llvm.GetLastBasicBlock(function));
    Ir body = ir_first(function);
    Map has_start = {0};

    for (; ir_opcode(body) == LLVMAlloca; body = ir_next(body)) {
        if (escapes(body))
            ir_mark(body, ESCAPES);
    }
    EACH_INSTRUCTION (call, function) {
        bool starts = starts_with(ir_callee(call), "llvm.lifetime.start");
        if (!starts && !starts_with(ir_callee(call), "llvm.lifetime.end"))
            continue;
        Ir variable = ir_strip_casts(ir_operand(call, 1));
        if (ir_opcode(variable) != LLVMAlloca || !needs_marker(variable))
            continue;
        if (starts)
            mark_unwritten(unit, builder, variable, ir_next(call), call);
        else if (ir_metadata(variable, ESCAPES))
            mark_unwritten(unit, builder, variable, call, call);
        map_set(&has_start, (uintptr_t)variable, true);
    }
    for (Ir variable = ir_first(function); ir_opcode(variable) == LLVMAlloca;
         variable = ir_next(variable)) {
        if (needs_marker(variable) && !map_get(&has_start, (uintptr_t)variable))
            mark_unwritten(unit, builder, variable, body, last);
    }
    map_clear(&has_start);
}

void prepare(Unit *unit)
{
    LLVMBuilderRef builder = llvm.CreateBuilderInContext(unit->program->context);

    keep_only_the_kernel(unit);
    EACH_FUNCTION (function, unit->module) {
        if (!llvm.IsDeclaration(function)) {
            narrow_component_accesses(function, builder, unit->layout);
            mark_variables(unit, builder, function);
            mark_folded_faults(unit, builder, function);
            mark_struct_result(unit, builder, function);
        }
    }

    /* The first mem2reg leaves less to copy. The second takes variables that calls pointed to. */
    bool has_run = run_passes(unit->module, "function(mem2reg)", NULL);
    shields_raise(unit, builder);
    has_run = has_run && run_passes(unit->module, "always-inline", NULL);
    shields_lower(unit);
    has_run = has_run && run_passes(unit->module, "function(mem2reg)", NULL);
    llvm.DisposeBuilder(builder);
    if (!has_run)
        unit_lacks(unit, NULL, "this version of LLVM");
}

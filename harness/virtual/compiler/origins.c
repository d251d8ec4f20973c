/* Follows unwritten bits through a kernel's values: forward, to learn which values need to carry
 * them, and backward from a use, to learn where they may have come from. */
#include "compiler/unit.h"

/* Ids and sizes, from which most addresses and conditions are computed. */
static bool is_query(const Unit *unit, Ir instruction)
{
    const Builtin *builtin = builtin_of(unit, instruction);
    return builtin && starts_with(builtin->name, "get_");
}

static bool is_source(const Unit *unit, Ir instruction)
{
    for (int i = 0; i < llvm.GetNumOperands(instruction); i++) {
        Ir operand = ir_operand(instruction, i);
        if (llvm.IsPoison(operand) && !ir_is_vector(llvm.TypeOf(operand)))
            return true;
    }
    switch (ir_opcode(instruction)) {
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
        return division_may_fail(instruction);
    case LLVMCall:
        return !starts_with(ir_callee(instruction), "llvm.") && !is_query(unit, instruction);
    default:
        return site_of(unit, instruction) && !has_signed_lanes(instruction);
    }
}

void survey_doubts(Unit *unit)
{
    IrWalk walk = {0};

    EACH_INSTRUCTION (instruction, unit->function) {
        if (is_source(unit, instruction))
            walk_add(&walk, instruction);
    }
    for (Ir value; (value = walk_next(&walk));) {
        EACH_USE (use, value)
            walk_add(&walk, llvm.GetUser(use));
    }
    unit->doubtful = walk.seen;
    free(walk.queue.at);
}

static void add_operands(IrWalk *walk, Ir instruction)
{
    for (int i = 0; i < llvm.GetNumOperands(instruction); i++) {
        if (llvm.IsAInstruction(ir_operand(instruction, i)))
            walk_add(walk, ir_operand(instruction, i));
    }
}

SiteList trace_unwritten(const Kernel *kernel, unsigned site, VirtualAction use)
{
    const Unit *unit = (const Unit *)kernel;
    Ir user = (Ir)kernel->sites.at[site].instruction;
    SiteList sources = {0};
    IrWalk walk = {0};

    /* A copy or an atomic reads for itself. */
    if (ir_opcode(user) == LLVMCall && use == ACTION_WRITE)
        APPEND(sources, site);
    if (ir_opcode(user) == LLVMStore)
        walk_add(&walk, ir_operand(user, use == ACTION_ADDRESS));
    else
        add_operands(&walk, user);

    for (Ir value; (value = walk_next(&walk));) {
        if (!map_get(&unit->doubtful, (uintptr_t)value))
            continue;
        if (site_of(unit, value))
            APPEND(sources, site_of(unit, value));
        if (ir_opcode(value) != LLVMLoad)
            add_operands(&walk, value);
    }
    walk_end(&walk);
    return sources;
}

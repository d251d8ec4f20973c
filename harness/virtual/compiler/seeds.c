/* OpenCL C 1.x has no atomic load, so everybody starts a compare-exchange loop with a plain one:
 *
 *     do old = *p; while (atomic_cmpxchg(p, old, f(old)) != old);
 *
 * A stale value costs a turn of the loop and no more. Such a load is a seed, and counts as atomic.
 */
#include "compiler/unit.h"

/* The guess may pass through a union, or be in the variable whose address a C11 call takes. */
static void add_stored_values(IrWalk *walk, Ir pointer)
{
    EACH_USE (use, pointer) {
        Ir user = llvm.GetUser(use);
        LLVMOpcode opcode = ir_opcode(user);
        if (opcode == LLVMStore && ir_operand(user, 1) == pointer)
            walk_add(walk, ir_operand(user, 0));
        if (opcode == LLVMGetElementPtr || opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast)
            add_stored_values(walk, user);
    }
}

/* Whether the guess reaches shared memory before the exchange has confirmed it. */
static bool is_published_early(const Unit *unit, Ir load, Ir exchange)
{
    IrWalk walk = {0};
    bool is_published = false;

    walk_add(&walk, load);
    for (Ir value; !is_published && (value = walk_next(&walk));) {
        EACH_USE (use, value) {
            Ir user = llvm.GetUser(use);
            if (ir_opcode(user) == LLVMStore)
                is_published |= site_of(unit, user) < site_of(unit, exchange) &&
                                ir_opcode(ir_base(ir_operand(user, 1))) != LLVMAlloca;
            else if (user != exchange)
                walk_add(&walk, user);
        }
    }
    walk_end(&walk);
    return is_published;
}

static void mark_seeds(Unit *unit, Ir exchange)
{
    Ir word = ir_base(ir_operand(exchange, 0));
    IrWalk walk = {0};

    walk_add(&walk, ir_base(ir_operand(exchange, 1)));
    for (Ir value; (value = walk_next(&walk));) {
        LLVMOpcode opcode = ir_opcode(value);
        if (opcode == LLVMAlloca) {
            add_stored_values(&walk, value);
        } else if (opcode == LLVMLoad && ir_opcode(ir_base(ir_operand(value, 0))) == LLVMAlloca) {
            walk_add(&walk, ir_base(ir_operand(value, 0)));
        } else if (opcode == LLVMLoad) {
            if (ir_base(ir_operand(value, 0)) == word && site_of(unit, value) &&
                !is_published_early(unit, value, exchange))
                unit->kernel.sites.at[site_of(unit, value)].is_seed = true;
        } else if (opcode == LLVMPHI || opcode == LLVMBitCast || opcode == LLVMSelect ||
                   opcode == LLVMExtractElement) {
            for (int i = opcode == LLVMSelect; i < llvm.GetNumOperands(value); i++)
                walk_add(&walk, ir_operand(value, i));
        }
    }
    walk_end(&walk);
}

void survey_seeds(Unit *unit)
{
    for (size_t site = 1; site < unit->builtins.count; site++) {
        if (unit->builtins.at[site] && unit->builtins.at[site]->effects.compares)
            mark_seeds(unit, (Ir)unit->kernel.sites.at[site].instruction);
    }
}

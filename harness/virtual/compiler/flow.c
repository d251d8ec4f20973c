/* Orders a kernel's blocks, and finds its loops. */
#include "compiler/unit.h"

typedef struct {
    IrBlock block;
    unsigned next; /* successor */
} Visit;

bool is_overflow_check(Ir branch)
{
    return ir_opcode(branch) == LLVMBr && llvm.IsConditional(branch) &&
           starts_with(ir_callee(llvm.GetFirstInstruction(llvm.GetSuccessor(branch, 1))),
                       "llvm.ubsantrap");
}

unsigned successor_count(Ir terminator)
{
    return is_overflow_check(terminator) ? 1 : llvm.GetNumSuccessors(terminator);
}

Block *block_of(const Unit *unit, IrBlock block)
{
    size_t number = map_get(&unit->block_of, (uintptr_t)block);
    return number ? &unit->blocks.at[number - 1] : NULL;
}

/* Reverse postorder. The last successor is visited first, which keeps to the source's order. */
static void order_blocks(Unit *unit)
{
    LIST(Visit) path = {0};
    LIST(IrBlock) finished = {0};
    Map seen = {0};

    APPEND(path, (Visit){llvm.GetFirstBasicBlock(unit->function), 0});
    while (path.count) {
        Visit *visit = &path.at[path.count - 1];
        Ir terminator = llvm.GetBasicBlockTerminator(visit->block);
        unsigned count = successor_count(terminator);
        if (visit->next == count) {
            APPEND(finished, visit->block);
            path.count--;
            continue;
        }
        IrBlock successor = llvm.GetSuccessor(terminator, count - ++visit->next);
        if (!map_get(&seen, (uintptr_t)successor)) {
            map_set(&seen, (uintptr_t)successor, true);
            APPEND(path, (Visit){successor, 0});
        }
    }
    while (finished.count) {
        APPEND(unit->blocks, (Block){.ir = finished.at[--finished.count]});
        map_set(&unit->block_of, (uintptr_t)unit->blocks.at[unit->blocks.count - 1].ir,
                unit->blocks.count);
    }
    free(path.at);
    free(finished.at);
    map_clear(&seen);
}

static void link_blocks(Unit *unit)
{
    for (unsigned from = 0; from < unit->blocks.count; from++) {
        Ir terminator = llvm.GetBasicBlockTerminator(unit->blocks.at[from].ir);
        for (unsigned i = 0; i < successor_count(terminator); i++) {
            Block *to = block_of(unit, llvm.GetSuccessor(terminator, i));
            APPEND(to->predecessors, from);
            to->is_header |= to <= &unit->blocks.at[from];
        }
    }
}

/* The body is what leads back to the header. If that takes in a block before the header, a goto has
 * made another way in, and it counts as no loop. `visits` is by block. */
static void add_loop(Unit *unit, unsigned header, unsigned *visits)
{
    LIST(unsigned) body = {0};
    bool has_one_entry = true;

    APPEND(body, header);
    visits[header] = header;
    for (size_t i = 0; i < body.count && has_one_entry; i++) {
        const Block *block = &unit->blocks.at[body.at[i]];
        for (size_t j = 0; j < block->predecessors.count; j++) {
            unsigned from = block->predecessors.at[j];
            if (from < header) {
                has_one_entry &= body.at[i] == header;
            } else if (visits[from] != header) {
                visits[from] = header;
                APPEND(body, from);
            }
        }
    }

    if (has_one_entry) {
        unsigned loop = unit->headers.count;
        APPEND(unit->headers, header);
        APPEND(unit->kernel.loops, (Loop){.parent = unit->blocks.at[header].loop});
        unit->blocks.at[header].heads = loop;
        for (size_t i = 0; i < body.count; i++)
            unit->blocks.at[body.at[i]].loop = loop;
    }
    free(body.at);
}

void survey_flow(Unit *unit)
{
    order_blocks(unit);
    link_blocks(unit);

    /* Outer loops come first, so each block ends up with its innermost. */
    unsigned *visits = NEW(unsigned, unit->blocks.count);
    APPEND(unit->headers, 0);
    APPEND(unit->kernel.loops, (Loop){0});
    for (unsigned i = 0; i < unit->blocks.count; i++) {
        if (unit->blocks.at[i].is_header)
            add_loop(unit, i, visits);
    }
    free(visits);
}

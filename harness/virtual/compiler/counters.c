/* Puts counters on each line, branch and loop of a program.
 *
 * The counters are put in before anything is inlined or folded, while each line still has its
 * instructions. All kernels and calls that share a function therefore share its counters. */
#include "compiler/unit.h"

/* An addition to a counter, which is made once all counters have their addresses. */
typedef struct {
    Ir before, amount;
    unsigned counter, later_turns;
} Tick;

typedef struct {
    Coverage *coverage;
    LIST(Tick) ticks;
    Map counter_of; /* by block */
    Map loop_of;    /* by the first block of its body: its place */
    Ir yes;
} Instrumenter;

static const char *file_named(Coverage *coverage, const char *name)
{
    for (size_t i = coverage->files.count; i-- > 0;) {
        if (strcmp(coverage->files.at[i], name) == 0)
            return coverage->files.at[i];
    }
    APPEND(coverage->files, format_text("%s", name));
    return coverage->files.at[coverage->files.count - 1];
}

static void add_record(Coverage *coverage, VirtualCoverageKind kind, LLVMMetadataRef location,
                       unsigned first, unsigned second)
{
    if (!location || !llvm.DILocationGetLine(location))
        return;
    VirtualFrame frame = frame_of(location);
    VirtualCoverage about = {.kind = kind,
                             .file = file_named(coverage, frame.file),
                             .line = frame.line,
                             .column = kind == COVERAGE_LINE ? 0 : frame.column,
                             .index = coverage->records.count};
    APPEND(coverage->records, (Record){about, {first, second}});
}

static bool has_name(IrBlock block, const char *prefix)
{
    return starts_with(llvm.GetBasicBlockName(block), prefix);
}

static bool is_loop_test(IrBlock block)
{
    return (has_name(block, "for.cond") && !has_name(block, "for.cond.cleanup")) ||
           has_name(block, "while.cond");
}

/* Where a turn begins, once the loop's condition has held. clang's names for blocks tell. */
static IrBlock body_of(IrBlock header)
{
    IrBlock block = is_loop_test(header) ? llvm.GetNextBasicBlock(header) : NULL;

    for (; block && !is_loop_test(block); block = llvm.GetNextBasicBlock(block)) {
        if (has_name(block, has_name(header, "for") ? "for.body" : "while.body"))
            return block;
    }
    return header;
}

/* clang marks each jump back with a node that has the loop's place. */
static void find_loops(Instrumenter *instrumenter, Ir function)
{
    EACH_BLOCK (block, function) {
        Ir jump = llvm.GetBasicBlockTerminator(block);
        IrList about = ir_metadata_operands(ir_metadata(jump, "llvm.loop"));
        if (about.count > 1 &&
            llvm.GetMetadataKind(llvm.ValueAsMetadata(about.at[1])) == LLVMDILocationMetadataKind)
            map_set(&instrumenter->loop_of, (uintptr_t)body_of(llvm.GetSuccessor(jump, 0)),
                    (uintptr_t)llvm.ValueAsMetadata(about.at[1]));
        free(about.at);
    }
}

/* A block that only goes on after a check for overflow runs as often as the one before it. */
static unsigned count_block(Instrumenter *instrumenter, IrBlock block)
{
    Coverage *coverage = instrumenter->coverage;
    LLVMUseRef use = llvm.GetFirstUse(llvm.BasicBlockAsValue(block));
    Ir before = llvm.GetFirstInstruction(block);

    if (use && !llvm.GetNextUse(use) && is_overflow_check(llvm.GetUser(use)))
        return map_get(&instrumenter->counter_of,
                       (uintptr_t)llvm.GetInstructionParent(llvm.GetUser(use)));

    while (ir_opcode(before) == LLVMPHI || ir_opcode(before) == LLVMAlloca)
        before = llvm.GetNextInstruction(before);
    Tick tick = {
        .before = before, .amount = instrumenter->yes, .counter = coverage->counter_count++};
    LLVMMetadataRef loop = (LLVMMetadataRef)map_get(&instrumenter->loop_of, (uintptr_t)block);
    if (loop) {
        tick.later_turns = coverage->counter_count++;
        add_record(coverage, COVERAGE_LOOP, loop, tick.counter, tick.later_turns);
    }
    APPEND(instrumenter->ticks, tick);
    return tick.counter;
}

static void instrument_block(Instrumenter *instrumenter, IrBlock block)
{
    Coverage *coverage = instrumenter->coverage;
    Ir last = llvm.GetBasicBlockTerminator(block);
    bool is_entry = !llvm.GetPreviousBasicBlock(block);

    /* These are clang's own: traps, ends of variables' lives, and what follows a return. */
    if (ir_opcode(last) == LLVMUnreachable || has_name(block, "cleanup") ||
        has_name(block, "for.cond.cleanup") ||
        (!is_entry && !llvm.GetFirstUse(llvm.BasicBlockAsValue(block))))
        return;
    unsigned counter = count_block(instrumenter, block);
    map_set(&instrumenter->counter_of, (uintptr_t)block, counter);

    unsigned last_line = 0;
    EACH_IN_BLOCK (instruction, block) {
        LLVMMetadataRef location = llvm.InstructionGetDebugLoc(instruction);
        if (location && llvm.DILocationGetLine(location) != last_line) {
            last_line = llvm.DILocationGetLine(location);
            add_record(coverage, COVERAGE_LINE, location, counter, 0);
        }
    }
    if (ir_opcode(last) == LLVMBr && successor_count(last) == 2 &&
        !llvm.IsConstant(llvm.GetCondition(last))) {
        Tick tick = {.before = last,
                     .amount = llvm.GetCondition(last),
                     .counter = coverage->counter_count++};
        APPEND(instrumenter->ticks, tick);
        add_record(coverage, COVERAGE_BRANCH, location_of(last), tick.counter, counter);
    }
}

static int compare_places(const VirtualCoverage *a, const VirtualCoverage *b)
{
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    if (a->file != b->file)
        return strcmp(a->file, b->file);
    return a->line != b->line ? (int)a->line - (int)b->line : (int)a->column - (int)b->column;
}

static int compare_records(const void *a, const void *b)
{
    const VirtualCoverage *left = a;
    const VirtualCoverage *right = b;
    int order = compare_places(left, right);
    return order ? order : (int)left->index - (int)right->index;
}

static void sort_records(Coverage *coverage)
{
    Record *records = coverage->records.at;

    if (records)
        qsort(records, coverage->records.count, sizeof *records, compare_records);
    for (size_t i = 0; i < coverage->records.count; i++) {
        bool shares_place = i && compare_places(&records[i - 1].about, &records[i].about) == 0;
        records[i].about.index = shares_place ? records[i - 1].about.index + 1 : 0;
    }
}

static void insert_ticks(const Instrumenter *instrumenter, LLVMModuleRef module)
{
    LLVMContextRef context = llvm.GetModuleContext(module);
    LLVMBuilderRef builder = llvm.CreateBuilderInContext(context);
    IrType address = llvm.IntTypeInContext(context, 64);
    IrType parameters[] = {address, llvm.TypeOf(instrumenter->yes), address};
    IrType type =
        llvm.FunctionType(llvm.VoidTypeInContext(context), parameters, COUNT_OF(parameters), false);
    Ir function = llvm.AddFunction(module, COUNTER, type);
    const uint64_t *counters = instrumenter->coverage->counters;

    for (size_t i = 0; i < instrumenter->ticks.count; i++) {
        const Tick *tick = &instrumenter->ticks.at[i];
        uintptr_t later_turns = tick->later_turns ? (uintptr_t)&counters[tick->later_turns] : 0;
        Ir operands[] = {llvm.ConstInt(address, (uintptr_t)&counters[tick->counter], false),
                         tick->amount, llvm.ConstInt(address, later_turns, false)};
        llvm.PositionBuilderBefore(builder, tick->before);
        llvm.BuildCall2(builder, type, function, operands, COUNT_OF(operands), "");
    }
    llvm.DisposeBuilder(builder);
}

Coverage *coverage_instrument(LLVMModuleRef module)
{
    Coverage *coverage = NEW(Coverage, 1);
    IrType flag = llvm.IntTypeInContext(llvm.GetModuleContext(module), 1);
    Instrumenter instrumenter = {.coverage = coverage, .yes = llvm.ConstAllOnes(flag)};

    coverage->counter_count = 1;
    EACH_FUNCTION (function, module) {
        find_loops(&instrumenter, function);
        EACH_BLOCK (block, function)
            instrument_block(&instrumenter, block);
    }
    coverage->counters = NEW(uint64_t, coverage->counter_count);
    insert_ticks(&instrumenter, module);
    sort_records(coverage);
    free(instrumenter.ticks.at);
    map_clear(&instrumenter.counter_of);
    map_clear(&instrumenter.loop_of);
    return coverage;
}

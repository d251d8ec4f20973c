/* The kernel's entry, its blocks and its branches. */
#include "compiler/translate/translator.h"

static Ir reserve(Translator *t, size_t bytes)
{
    Ir memory = BUILD(Alloca, llvm.ArrayType(t->i8, bytes));
    llvm.SetAlignment(memory, _Alignof(Value));
    return BUILD(BitCast, memory, t->address);
}

static void take_parameter(Translator *t, Ir arguments, unsigned index)
{
    const Kernel *kernel = &t->unit->kernel;
    Ir parameter = llvm.GetParam(t->unit->function, index);
    Ir argument = host_field(t, arguments, kernel->slots.at[index].offset);

    if (!parameter_by_value(t->unit->function, index)) {
        set_held(t, parameter,
                 (Held){host_load(t, host_type(t, llvm.TypeOf(parameter)), argument), NULL});
        return;
    }
    const Variable *variable =
        &kernel->variables.at[map_get(&t->unit->object_of, (uintptr_t)parameter)];
    llvm.BuildMemCpy(t->builder, host_field(t, t->frame, variable->offset), 1, argument, 1,
                     number(t->i64, (int64_t)variable->size));
    host_fill(t, host_field(t, t->frame, kernel->frame_bytes + variable->offset), 0,
              variable->size);
}

static void translate_entry(Translator *t)
{
    const Kernel *kernel = &t->unit->kernel;

    t->item = llvm.GetParam(t->function, 0);
    t->readable = llvm.GetParam(t->function, 2);
    t->fuel = reserve(t, sizeof(uint32_t));
    t->scratch = reserve(t, (t->unit->most_operands + 1) * sizeof(Value));
    t->turns = reserve(t, kernel->loops.count * sizeof(uint32_t));
    t->frame = reserve(t, 2 * kernel->frame_bytes);
    if (t->unit->seed_count) {
        t->trails = reserve(t, t->unit->seed_count * sizeof(SeedTrail));
        host_fill(t, t->trails, 0, t->unit->seed_count * sizeof(SeedTrail));
    }
    host_store(t, number(t->i32, 0), t->fuel);
    host_store(t, t->frame, host_field(t, t->item, offsetof(ItemView, frame)));
    host_store(t, t->turns, host_field(t, t->item, offsetof(ItemView, turns)));

    /* Even unwritten bits have a known value, so that a run can be repeated. */
    if (kernel->frame_bytes) {
        host_fill(t, t->frame, 0, kernel->frame_bytes);
        host_fill(t, host_field(t, t->frame, kernel->frame_bytes), UINT8_MAX, kernel->frame_bytes);
    }
    for (unsigned i = 0; i < kernel->slots.count; i++)
        take_parameter(t, llvm.GetParam(t->function, 1), i);
}

/* A block that only one other leads to, with no branch, goes on in the same block of the host. */
static bool continues_predecessor(const Unit *unit, const Block *block)
{
    if (block->predecessors.count != 1)
        return false;
    return successor_count(
               llvm.GetBasicBlockTerminator(unit->blocks.at[block->predecessors.at[0]].ir)) == 1;
}

static Ir increment(Translator *t, Ir counter)
{
    Ir count = BUILD(Add, host_load(t, t->i32, counter), number(t->i32, 1));
    host_store(t, count, counter);
    return count;
}

static Ir turns_of(Translator *t, unsigned loop)
{
    return host_field(t, t->turns, loop * sizeof(uint32_t));
}

static void begin_turn(Translator *t, const Block *header)
{
    Ir used = BUILD(And, increment(t, t->fuel), number(t->i32, TURNS_BETWEEN_PAUSES - 1));

    if (header->heads)
        increment(t, turns_of(t, header->heads));
    CALL_IF(BUILD(IsNull, used), machine_pause,
            site_number(t, llvm.GetBasicBlockTerminator(header->ir)));
}

static void add_to_counter(Translator *t, Ir address, Ir amount)
{
    Ir counter = llvm.ConstIntToPtr(address, t->address);
    host_store(t, BUILD(Add, host_load(t, t->i64, counter), BUILD(ZExt, amount, t->i64)), counter);
}

static void translate_counter(Translator *t, Ir call)
{
    const Block *block = block_of(t->unit, llvm.GetInstructionParent(call));
    Ir later_turns = ir_operand(call, 2);

    add_to_counter(t, ir_operand(call, 0), held_operand(t, call, 1).bits);
    if (!llvm.IsNull(later_turns) && block->loop)
        add_to_counter(t, later_turns,
                       BUILD(ICmp, LLVMIntUGT, host_load(t, t->i32, turns_of(t, block->loop)),
                             number(t->i32, 1)));
}

static IrBlock successor_on_host(Translator *t, Ir terminator, unsigned index)
{
    const Unit *unit = t->unit;
    const Block *from = block_of(unit, llvm.GetInstructionParent(terminator));
    const Block *to = block_of(unit, llvm.GetSuccessor(terminator, index));

    if (to->heads && from < to)
        host_store(t, number(t->i32, 0), turns_of(t, to->heads));
    return t->starts[to - unit->blocks.at];
}

static void translate_branch(Translator *t, Ir branch)
{
    if (is_overflow_check(branch))
        check_overflow(t, branch);

    IrBlock first = successor_on_host(t, branch, 0);
    if (successor_count(branch) == 2) {
        Held condition = held(t, llvm.GetCondition(branch));
        IrBlock second = successor_on_host(t, branch, 1);
        check_written(t, branch, condition, ACTION_BRANCH);
        llvm.BuildCondBr(t->builder, condition.bits, first, second);
    } else if (first) {
        llvm.BuildBr(t->builder, first);
    }
}

static void translate_switch(Translator *t, Ir choice)
{
    Held value = held_operand(t, choice, 0);
    unsigned count = llvm.GetNumSuccessors(choice);
    IrBlock *targets = NEW(IrBlock, count);

    check_written(t, choice, value, ACTION_BRANCH);
    for (unsigned i = 0; i < count; i++)
        targets[i] = successor_on_host(t, choice, i);
    if (targets[0]) {
        Ir host = llvm.BuildSwitch(t->builder, value.bits, targets[0], count - 1);
        for (unsigned i = 1; i < count; i++)
            llvm.AddCase(host, ir_operand(choice, 2 * i), targets[i]);
    }
    free(targets);
}

/* What comes in is added once every block is translated. */
static Held begin_phi(Translator *t, Ir phi, const Block *block)
{
    IrType type = host_type(t, llvm.TypeOf(phi));

    if (t->starts[block - t->unit->blocks.at]) {
        bool is_doubtful = map_get(&t->unit->doubtful, (uintptr_t)phi);
        member_begin_phi(t, phi);
        return (Held){BUILD(Phi, type), is_doubtful ? BUILD(Phi, bits_type(t, type)) : NULL};
    }
    unsigned way = 0;
    while (!block_of(t->unit, llvm.GetIncomingBlock(phi, way)))
        way++;
    member_pass_on(t, phi, way);
    return held_operand(t, phi, way);
}

static void finish_phi(Translator *t, Ir phi)
{
    Held host = held(t, phi);

    for (unsigned way = 0; way < llvm.CountIncoming(phi); way++) {
        const Block *from = block_of(t->unit, llvm.GetIncomingBlock(phi, way));
        if (!from)
            continue;
        IrBlock end = t->ends[from - t->unit->blocks.at];
        llvm.PositionBuilderBefore(t->builder, llvm.GetBasicBlockTerminator(end));
        Held value = held_operand(t, phi, way);
        llvm.AddIncoming(host.bits, &value.bits, &end, 1);
        if (host.unwritten)
            llvm.AddIncoming(host.unwritten, (Ir[]){unwritten_or_zero(t, value)}, &end, 1);
        member_add_incoming(t, phi, way, end);
    }
}

static Held translate_instruction(Translator *t, Ir instruction)
{
    switch (ir_opcode(instruction)) {
    case LLVMLoad:
        return translate_load(t, instruction);
    case LLVMCall:
        if (strcmp(ir_callee(instruction), COUNTER) != 0)
            return translate_call(t, instruction);
        translate_counter(t, instruction);
        break;
    case LLVMAlloca:
        break;
    case LLVMStore:
        translate_store(t, instruction);
        break;
    case LLVMBr:
        translate_branch(t, instruction);
        break;
    case LLVMSwitch:
        translate_switch(t, instruction);
        break;
    case LLVMUnreachable:
        CALL(t->nothing, machine_unreachable, site_number(t, instruction));
        llvm.BuildRetVoid(t->builder);
        break;
    case LLVMRet:
        llvm.BuildRetVoid(t->builder);
        break;
    default:
        return translate_operation(t, instruction);
    }
    return (Held){0};
}

static void translate_block(Translator *t, size_t index)
{
    const Block *block = &t->unit->blocks.at[index];
    Ir instruction = llvm.GetFirstInstruction(block->ir);

    if (t->starts[index])
        llvm.PositionBuilderAtEnd(t->builder, t->starts[index]);
    for (; ir_opcode(instruction) == LLVMPHI; instruction = llvm.GetNextInstruction(instruction))
        set_held(t, instruction, begin_phi(t, instruction, block));
    if (block->is_header)
        begin_turn(t, block);

    for (; instruction && !t->unit->kernel.lacks;
         instruction = llvm.GetNextInstruction(instruction)) {
        Held result = translate_instruction(t, instruction);
        if (result.bits)
            set_held(t, instruction, result);
    }
    t->ends[index] = llvm.GetInsertBlock(t->builder);
}

static void translate_function(Translator *t)
{
    const Unit *unit = t->unit;

    llvm.PositionBuilderAtEnd(t->builder,
                              llvm.AppendBasicBlockInContext(t->context, t->function, ""));
    for (size_t i = 1; i < unit->blocks.count; i++) {
        if (!continues_predecessor(unit, &unit->blocks.at[i]))
            t->starts[i] = llvm.AppendBasicBlockInContext(t->context, t->function, "");
    }
    translate_entry(t);
    for (size_t i = 0; i < unit->blocks.count && !unit->kernel.lacks; i++)
        translate_block(t, i);
    for (size_t i = 0; i < unit->blocks.count && !unit->kernel.lacks; i++) {
        EACH_IN_BLOCK (phi, unit->blocks.at[i].ir) {
            if (ir_opcode(phi) != LLVMPHI || !t->starts[i])
                break;
            finish_phi(t, phi);
        }
    }
}

LLVMModuleRef translate(Unit *unit, int tier)
{
    static const char no_unwinding[] = "nounwind";
    LLVMContextRef context = unit->program->context;
    Translator t = {
        .unit = unit,
        .tier = tier,
        .context = context,
        .module = llvm.ModuleCreateWithNameInContext(unit->kernel.name, context),
        .builder = llvm.CreateBuilderInContext(context),
        .i1 = llvm.IntTypeInContext(context, 1),
        .i8 = llvm.IntTypeInContext(context, 8),
        .i16 = llvm.IntTypeInContext(context, 16),
        .i32 = llvm.IntTypeInContext(context, 32),
        .i64 = llvm.IntTypeInContext(context, 64),
        .f32 = llvm.FloatTypeInContext(context),
        .f64 = llvm.DoubleTypeInContext(context),
        .nothing = llvm.VoidTypeInContext(context),
        .starts = NEW(IrBlock, unit->blocks.count),
        .ends = NEW(IrBlock, unit->blocks.count),
    };

    t.address = llvm.PointerType(t.i8, 0);
    t.function = llvm.AddFunction(
        t.module, ENTRY_NAME,
        llvm.FunctionType(t.nothing, (IrType[]){t.address, t.address, t.address}, 3, false));
    llvm.AddAttributeAtIndex(
        t.function, LLVMAttributeFunctionIndex,
        llvm.CreateEnumAttribute(
            context, llvm.GetEnumAttributeKindForName(no_unwinding, strlen(no_unwinding)), 0));
    t.stores_members = stores_members(&t);
    translate_function(&t);

    llvm.DisposeBuilder(t.builder);
    map_clear(&t.value_of);
    map_clear(&t.member_of);
    free(t.values.at);
    free(t.members.at);
    free(t.starts);
    free(t.ends);
    return t.module;
}

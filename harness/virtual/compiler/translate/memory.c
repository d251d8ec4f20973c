/* Addresses, loads and stores. The machine makes every access to memory that work-items share, and
 * every one whose object is not known here. The rest go straight to the frame. */
#include "compiler/translate/translator.h"

/* Where stray accesses to the frame go. */
static const uint8_t stray_source[MOST_VALUE_BYTES];
static uint8_t stray_sink[MOST_VALUE_BYTES];

static Held wide_index(Translator *t, Ir index)
{
    Held value = held(t, index);
    return (Held){BUILD(IntCast2, value.bits, t->i64, true),
                  value.unwritten ? BUILD(IntCast2, value.unwritten, t->i64, true) : NULL};
}

Held address_up_to(Translator *t, Ir gep, int operand_count)
{
    LLVMTargetDataRef layout = t->unit->layout;
    IrType type = llvm.GetGEPSourceElementType(gep);
    Held pointer = held_operand(t, gep, 0);

    for (int i = 1; i < operand_count; i++) {
        Ir index = ir_operand(gep, i);
        bool is_field = i > 1 && llvm.GetTypeKind(type) == LLVMStructTypeKind;
        Ir offset = NULL;

        if (is_field)
            offset = number(t->i64, (int64_t)llvm.OffsetOfElement(
                                        layout, type, llvm.ConstIntGetZExtValue(index)));
        if (i > 1)
            type = ir_member_type(type, index);
        if (!is_field) {
            Held count = wide_index(t, index);
            offset =
                BUILD(Mul, count.bits, number(t->i64, (int64_t)llvm.ABISizeOfType(layout, type)));
            pointer.unwritten = either(t, pointer.unwritten, count.unwritten);
        }
        if (!llvm.IsConstant(offset) || !llvm.IsNull(offset))
            pointer.bits = BUILD(Add, pointer.bits, offset);
    }
    return pointer;
}

static Ir pointer_of(Translator *t, MemoryAccess access, VirtualAction action)
{
    Held source = held(t, access.source);
    Ir pointer = access.offset ? BUILD(Add, source.bits, access.offset) : source.bits;

    check_written(t, access.instruction, source, ACTION_ADDRESS);
    check_within_member(t, access.instruction, access.source, pointer,
                        number(t->i64, (int64_t)access.size), action);
    return pointer;
}

unsigned private_object(Translator *t, MemoryAccess access)
{
    Ir base = ir_base(access.source);
    bool is_variable = llvm.IsAAllocaInst(base) && !ir_metadata(base, ESCAPES);
    unsigned object =
        is_variable || llvm.IsAArgument(base) ? map_get(&t->unit->object_of, (uintptr_t)base) : 0;
    const Variable *variable = &t->unit->kernel.variables.at[object];

    return variable->space == SPACE_PRIVATE && variable->size >= access.size ? object : 0;
}

static Ir is_misaligned(Translator *t, MemoryAccess access, Ir offset)
{
    return BUILD(IsNotNull, BUILD(And, offset, number(t->i64, (int64_t)access.alignment - 1)));
}

/* The host's addresses of an access's bits and its unwritten bits. */
static Held reach_frame(Translator *t, MemoryAccess access, Ir pointer, VirtualAction action)
{
    unsigned object = private_object(t, access);
    const Variable *variable = &t->unit->kernel.variables.at[object];
    Ir offset = BUILD(Sub, pointer, llvm.ConstInt(t->i64, pointer_to(object), false));
    Ir strays =
        BUILD(ICmp, LLVMIntUGT, offset, number(t->i64, (int64_t)(variable->size - access.size)));

    if (access.alignment > 1)
        strays = BUILD(Or, strays, is_misaligned(t, access, offset));
    Held place = {host_offset(t, host_field(t, t->frame, variable->offset), offset), NULL};
    place.unwritten = host_field(t, place.bits, t->unit->kernel.frame_bytes);

    IrBlock from[] = {llvm.GetInsertBlock(t->builder), NULL};
    IrBlock after = begin_rare(t, strays);
    if (!after)
        return place;
    CALL(t->nothing, machine_stray, site_number(t, access.instruction), pointer,
         number(t->i64, (int64_t)access.size), number(t->i64, (int64_t)access.alignment),
         number(t->i32, action));
    from[1] = llvm.GetInsertBlock(t->builder);
    end_rare(t, after);

    const uint8_t *harmless = action == ACTION_READ ? stray_source : stray_sink;
    Ir elsewhere = llvm.ConstIntToPtr(number(t->i64, (intptr_t)harmless), t->address);
    Held safe = {BUILD(Phi, t->address), BUILD(Phi, t->address)};
    llvm.AddIncoming(safe.bits, (Ir[]){place.bits, elsewhere}, from, 2);
    llvm.AddIncoming(safe.unwritten, (Ir[]){place.unwritten, elsewhere}, from, 2);
    return safe;
}

/* Whether the machine has functions that pass a value of this size in a register. */
static bool is_word(Translator *t, MemoryAccess access)
{
    return access.size <= sizeof(uint64_t) && __builtin_popcountll(access.size) == 1 &&
           llvm.SizeOfTypeInBits(t->unit->layout, access.type) == 8 * access.size;
}

static Ir from_word(Translator *t, Ir word, IrType type, size_t size)
{
    return BUILD(BitCast, BUILD(TruncOrBitCast, word, llvm.IntTypeInContext(t->context, 8 * size)),
                 type);
}

static Ir to_word(Translator *t, Ir value, size_t size)
{
    return BUILD(ZExtOrBitCast, BUILD(BitCast, value, llvm.IntTypeInContext(t->context, 8 * size)),
                 t->i64);
}

static Held read_by_machine(Translator *t, MemoryAccess access, Ir pointer)
{
    static Word (*const loads[])(unsigned, Pointer, size_t) = {machine_load_1, machine_load_2,
                                                               machine_load_4, machine_load_8};
    Ir site = site_number(t, access.instruction);
    Ir alignment = number(t->i64, (int64_t)access.alignment);
    IrType bits = bits_type(t, access.type);
    bool is_seed = t->unit->kernel.sites.at[site_of(t->unit, access.instruction)].is_seed;

    if (is_word(t, access) && !is_seed) {
        IrType word = llvm.StructTypeInContext(t->context, (IrType[]){t->i64, t->i64}, 2, false);
        Ir pair = CALL(word, loads[__builtin_ctzll(access.size)], site, pointer, alignment);
        return (Held){from_word(t, BUILD(ExtractValue, pair, 0), access.type, access.size),
                      from_word(t, BUILD(ExtractValue, pair, 1), bits, access.size)};
    }
    Ir unwritten = host_field(t, t->scratch, offsetof(Value, unwritten));
    CALL(t->nothing, is_seed ? machine_load_seed : machine_read, site, pointer,
         number(t->i64, (int64_t)access.size), alignment, t->scratch, unwritten);
    if (is_seed)
        CALL(t->nothing, machine_note_seed, site, pointer, number(t->i64, (int64_t)access.size),
             t->trails);
    return (Held){host_load(t, access.type, t->scratch), host_load(t, bits, unwritten)};
}

/* The object of an access if this kernel never writes it or may race in it freely, or 0. */
static unsigned constant_object(Translator *t, MemoryAccess access)
{
    Ir base = ir_base(access.source);
    bool is_object = llvm.IsAArgument(base) || llvm.IsAGlobalVariable(base);
    unsigned object = is_object ? map_get(&t->unit->object_of, (uintptr_t)base) : 0;
    const Variable *variable = &t->unit->kernel.variables.at[object];

    if (t->unit->kernel.is_unchecked && variable->space == SPACE_GLOBAL)
        return object;
    return variable->may_be_written ? 0 : object;
}

/* Anything unusual is left to the machine: a stray pointer, or unwritten bits. */
static Held read_constant(Translator *t, MemoryAccess access, Ir pointer)
{
    unsigned object = constant_object(t, access);
    Ir readable = host_field(t, t->readable, object * sizeof(Readable));
    Ir size = host_load(t, t->i64, host_field(t, readable, offsetof(Readable, size)));
    Ir offset = BUILD(Sub, pointer, llvm.ConstInt(t->i64, pointer_to(object), false));
    Ir end = BUILD(Add, offset, number(t->i64, (int64_t)access.size));
    Ir strays = BUILD(Or, BUILD(ICmp, LLVMIntUGT, end, size), BUILD(ICmp, LLVMIntUGT, offset, end));
    IrBlock rare = llvm.AppendBasicBlockInContext(t->context, t->function, "");
    IrType bits = bits_type(t, access.type);

    leave_if(t, BUILD(Or, strays, is_misaligned(t, access, offset)), rare);
    Ir bytes = host_load(t, t->address, host_field(t, readable, offsetof(Readable, bytes)));
    Ir unwritten = host_load(t, t->address, host_field(t, readable, offsetof(Readable, unwritten)));
    Ir value = host_load(t, access.type, host_offset(t, bytes, offset));
    Ir is_unwritten = any(t, host_load(t, bits, host_offset(t, unwritten, offset)));
    IrBlock from[] = {llvm.GetInsertBlock(t->builder), rare};
    IrBlock after = leave_if(t, is_unwritten, rare);

    llvm.PositionBuilderAtEnd(t->builder, rare);
    Held checked = read_by_machine(t, access, pointer);
    end_rare(t, after);
    Held result = {BUILD(Phi, access.type), BUILD(Phi, bits)};
    llvm.AddIncoming(result.bits, (Ir[]){value, checked.bits}, from, 2);
    llvm.AddIncoming(result.unwritten, (Ir[]){llvm.ConstNull(bits), checked.unwritten}, from, 2);
    return result;
}

Held emit_read(Translator *t, MemoryAccess access)
{
    Ir pointer = pointer_of(t, access, ACTION_READ);

    if (t->tier == TIER_FAST && constant_object(t, access))
        return read_constant(t, access, pointer);
    if (!private_object(t, access))
        return read_by_machine(t, access, pointer);

    Held place = reach_frame(t, access, pointer, ACTION_READ);
    Held value = {host_load(t, access.type, place.bits),
                  host_load(t, bits_type(t, access.type), place.unwritten)};
    CALL_IF(any(t, value.unwritten), machine_saw_unwritten, site_number(t, access.instruction),
            pointer);
    return value;
}

void emit_write(Translator *t, MemoryAccess access, Held value)
{
    static void (*const stores[])(unsigned, Pointer, size_t, uint64_t, uint64_t) = {
        machine_store_1, machine_store_2, machine_store_4, machine_store_8};
    Ir pointer = pointer_of(t, access, ACTION_WRITE);
    Ir site = site_number(t, access.instruction);
    Ir size = number(t->i64, (int64_t)access.size);
    Ir alignment = number(t->i64, (int64_t)access.alignment);

    if (private_object(t, access)) {
        Held place = reach_frame(t, access, pointer, ACTION_WRITE);
        host_store(t, value.bits, place.bits);
        host_store(t, unwritten_or_zero(t, value), place.unwritten);
        CALL_IF(any(t, value.unwritten), machine_stored_unwritten, site, pointer, size);
    } else if (is_word(t, access)) {
        CALL(t->nothing, stores[__builtin_ctzll(access.size)], site, pointer, alignment,
             to_word(t, value.bits, access.size),
             to_word(t, unwritten_or_zero(t, value), access.size));
    } else {
        Ir unwritten = host_field(t, t->scratch, offsetof(Value, unwritten));
        if (access.size > llvm.StoreSizeOfType(t->unit->layout, access.type)) {
            host_fill(t, t->scratch, 0, access.size);
            host_fill(t, unwritten, 0, access.size);
        }
        host_store(t, value.bits, t->scratch);
        host_store(t, unwritten_or_zero(t, value), unwritten);
        CALL(t->nothing, machine_write, site, pointer, size, alignment, t->scratch, unwritten);
    }
}

/* A vector of three lanes takes the room of four, and a GPU may touch all of it. */
static MemoryAccess access_of(Translator *t, Ir instruction, Ir pointer, IrType type)
{
    MemoryAccess access = {.instruction = instruction,
                           .source = pointer,
                           .type = host_type(t, type),
                           .alignment = llvm.GetAlignment(instruction)};

    access.size = ir_is_vector(type) ? llvm.ABISizeOfType(t->unit->layout, access.type)
                                     : llvm.StoreSizeOfType(t->unit->layout, access.type);
    if (access.size > MOST_VALUE_BYTES ||
        llvm.GetOrdering(instruction) != LLVMAtomicOrderingNotAtomic) {
        unit_lacks(t->unit, instruction, "an access to memory that OpenCL C does not have");
        access.size = 1;
    }
    return access;
}

Held translate_load(Translator *t, Ir load)
{
    check_subscripts(t, load, ir_operand(load, 0), ACTION_READ);
    Held value = emit_read(t, access_of(t, load, ir_operand(load, 0), llvm.TypeOf(load)));
    member_load(t, load, value.bits);
    return value;
}

void translate_store(Translator *t, Ir store)
{
    Ir value = ir_operand(store, 0);

    check_subscripts(t, store, ir_operand(store, 1), ACTION_WRITE);
    emit_write(t, access_of(t, store, ir_operand(store, 1), llvm.TypeOf(value)), held(t, value));
    member_store(t, store);
}

void translate_lifetime(Translator *t, Ir call, bool starts)
{
    Ir base = ir_base(ir_operand(call, 1));
    const Kernel *kernel = &t->unit->kernel;

    if (!llvm.IsAAllocaInst(base))
        return;
    const Variable *variable = &kernel->variables.at[map_get(&t->unit->object_of, (uintptr_t)base)];
    host_store(t, number(t->i8, !starts), host_field(t, t->frame, variable->offset - 1));
    if (starts)
        host_fill(t, host_field(t, t->frame, kernel->frame_bytes + variable->offset), UINT8_MAX,
                  variable->size);
}

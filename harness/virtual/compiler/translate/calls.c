/* Calls: to built-in functions, to markers of unwritten values, and to LLVM's intrinsics. */
#include "compiler/translate/translator.h"

/* Those that clang emits, or lets a kernel call as __builtin_, and that only compute. */
static const char *const pure_intrinsics[] = {
    "llvm.ctpop.",  "llvm.ctlz.",   "llvm.cttz.",     "llvm.bswap.",      "llvm.bitreverse.",
    "llvm.fshl.",   "llvm.fshr.",   "llvm.abs.",      "llvm.smin.",       "llvm.smax.",
    "llvm.umin.",   "llvm.umax.",   "llvm.fabs.",     "llvm.sqrt.",       "llvm.floor.",
    "llvm.ceil.",   "llvm.trunc.",  "llvm.rint.",     "llvm.round.",      "llvm.fma.",
    "llvm.minnum.", "llvm.maxnum.", "llvm.copysign.", "llvm.is.fpclass.",
};

static const char *const idle_intrinsics[] = {
    "llvm.assume",    "llvm.experimental.noalias.scope.decl",
    "llvm.dbg.",      "llvm.invariant.",
    "llvm.prefetch",  "llvm.var.annotation",
    "llvm.donothing", "llvm.stackrestore",
};

static size_t alignment_of_operand(Ir call, unsigned index)
{
    static const char name[] = "align";
    LLVMAttributeRef attribute = llvm.GetCallSiteEnumAttribute(
        call, index + 1, llvm.GetEnumAttributeKindForName(name, strlen(name)));
    return attribute ? llvm.GetEnumAttributeValue(attribute) : 1;
}

/* Kernels pass small structs, such as complex numbers, to and fro in their inner loops. */
static bool copy_within_frame(Translator *t, Ir call)
{
    int64_t size = 0;

    if (t->tier != TIER_FAST || !ir_is_number(ir_operand(call, 2), &size) || size <= 0 ||
        size > MOST_VALUE_BYTES || size % sizeof(uint32_t))
        return false;
    MemoryAccess to = {.instruction = call,
                       .source = ir_operand(call, 0),
                       .type = llvm.VectorType(t->i32, size / sizeof(uint32_t)),
                       .size = size,
                       .alignment = alignment_of_operand(call, 0)};
    MemoryAccess from = to;
    from.source = ir_operand(call, 1);
    from.alignment = alignment_of_operand(call, 1);
    if (!private_object(t, to) || !private_object(t, from))
        return false;
    emit_write(t, to, emit_read(t, from));
    return true;
}

static void translate_block_operation(Translator *t, Ir call, bool copies)
{
    Held to = held_operand(t, call, 0);
    Held from = held_operand(t, call, 1);
    Held size = held_operand(t, call, 2);

    if (copies) {
        check_subscripts(t, call, ir_operand(call, 0), ACTION_WRITE);
        check_subscripts(t, call, ir_operand(call, 1), ACTION_READ);
        member_copy(t, to.bits, from.bits, size.bits);
        if (copy_within_frame(t, call))
            return;
    }
    check_written(t, call, to, ACTION_ADDRESS);
    check_written(t, call, from, copies ? ACTION_ADDRESS : ACTION_CALL);
    check_written(t, call, size, ACTION_CALL);
    Ir bytes = BUILD(IntCast2, size.bits, t->i64, false);
    check_within_member(t, call, ir_operand(call, 0), to.bits, bytes, ACTION_WRITE);
    if (copies)
        check_within_member(t, call, ir_operand(call, 1), from.bits, bytes, ACTION_READ);
    if (copies)
        CALL(t->nothing, machine_copy, site_number(t, call), to.bits, from.bits, bytes,
             number(t->i64, (int64_t)alignment_of_operand(call, 0)),
             number(t->i64, (int64_t)alignment_of_operand(call, 1)));
    else
        CALL(t->nothing, machine_fill, site_number(t, call), to.bits, bytes,
             BUILD(ZExt, from.bits, t->i32));
}

/* clang lets a GPU fuse these, and all of them do. */
static Held translate_multiply_add(Translator *t, Ir call)
{
    IrType type = llvm.TypeOf(call);
    Ir operands[3];
    Ir unwritten = NULL;

    for (unsigned i = 0; i < COUNT_OF(operands); i++) {
        Held operand = held_operand(t, call, i);
        operands[i] = widen_float(t, operand.bits, type);
        unwritten = either(t, unwritten, operand.unwritten);
    }
    IrType wide = llvm.TypeOf(operands[0]);
    return (Held){narrow_float(t, emit_intrinsic(t, "llvm.fma", &wide, 1, operands, 3), type),
                  unwritten};
}

/* For arithmetic that is checked for overflow, the unwritten bits are those of the operands. */
static Held translate_as_it_is(Translator *t, Ir call)
{
    Ir callee = llvm.GetCalledValue(call);
    IrType type = llvm.GlobalGetValueType(callee);
    Ir own = llvm.GetNamedFunction(t->module, ir_name(callee));
    bool is_checked = llvm.GetTypeKind(llvm.TypeOf(call)) == LLVMStructTypeKind;
    unsigned count = llvm.GetNumArgOperands(call);
    Ir operands[3];
    Held result = {0};

    for (unsigned i = 0; i < count; i++) {
        Held operand = held_operand(t, call, i);
        if (llvm.TypeOf(operand.bits) != llvm.TypeOf(ir_operand(call, i)))
            unit_lacks(t->unit, call, "the function %s()", ir_name(callee));
        /* Such a flag would make the result for 0 or for the lowest integer poison. */
        operands[i] = llvm.TypeOf(operand.bits) == t->i1 ? number(t->i1, 0) : operand.bits;
        result.unwritten = either(t, result.unwritten,
                                  is_checked ? operand.unwritten
                                             : spread(t, operand.unwritten, llvm.TypeOf(call)));
    }
    result.bits = BUILD(Call2, type, own ? own : llvm.AddFunction(t->module, ir_name(callee), type),
                        operands, count);
    return result;
}

static Held translate_intrinsic(Translator *t, Ir call, const char *name)
{
    if (starts_with(name, "llvm.fmuladd."))
        return translate_multiply_add(t, call);
    if (strstr(name, ".with.overflow.") ||
        starts_with_one_of(name, pure_intrinsics, COUNT_OF(pure_intrinsics)))
        return translate_as_it_is(t, call);
    if (starts_with(name, "llvm.expect."))
        return held_operand(t, call, 0);
    if (starts_with(name, "llvm.is.constant."))
        return (Held){number(t->i1, 0), NULL};

    if (starts_with(name, "llvm.lifetime."))
        translate_lifetime(t, call, starts_with(name, "llvm.lifetime.start"));
    else if (starts_with(name, "llvm.memcpy.") || starts_with(name, "llvm.memmove."))
        translate_block_operation(t, call, true);
    else if (starts_with(name, "llvm.memset."))
        translate_block_operation(t, call, false);
    else if (strcmp(name, "llvm.trap") == 0)
        CALL(t->nothing, machine_unreachable, site_number(t, call));
    else if (!starts_with_one_of(name, idle_intrinsics, COUNT_OF(idle_intrinsics)))
        unit_lacks(t->unit, call, "the function %s()", name);
    return (Held){0};
}

Held call_library(Translator *t, Ir call, const Builtin *builtin)
{
    for (unsigned i = 0; i < llvm.GetNumArgOperands(call); i++) {
        Held operand = held_operand(t, call, i);
        size_t at = (i + 1) * sizeof(Value);
        host_store(t, operand.bits, host_field(t, t->scratch, at + offsetof(Value, bits)));
        host_store(t, unwritten_or_zero(t, operand),
                   host_field(t, t->scratch, at + offsetof(Value, unwritten)));
    }
    CALL(t->nothing, builtin->run, number(t->i64, (intptr_t)builtin), t->scratch);
    if (!llvm.GetFirstUse(call))
        return (Held){0};

    IrType type = host_type(t, llvm.TypeOf(call));
    Held result = {host_load(t, type, t->scratch), NULL};
    if (map_get(&t->unit->doubtful, (uintptr_t)call))
        result.unwritten =
            host_load(t, bits_type(t, type), host_field(t, t->scratch, offsetof(Value, unwritten)));
    return result;
}

static void check_atomic_word(Translator *t, Ir call, const Builtin *builtin)
{
    Ir word = ir_operand(call, 0);
    VirtualAction action =
        builtin->effects.written_operands ? ACTION_ATOMIC_WRITE : ACTION_ATOMIC_READ;

    check_subscripts(t, call, word, action);
    check_within_member(t, call, word, held(t, word).bits, number(t->i64, builtin->types[1].size),
                        action);

    size_t seeds = map_get(&t->unit->seeds_of, (uintptr_t)call);
    if (seeds)
        CALL(t->nothing, machine_check_seeds, number(t->i64, (int64_t)seeds), held(t, word).bits,
             t->trails);
}

/* As in vload_half(), the last two operands are an index and a pointer. */
static void check_indexed_access(Translator *t, Ir call, const Builtin *builtin)
{
    const Effects *effects = &builtin->effects;
    Ir pointer = ir_operand(call, builtin->operand_count - 1);
    Held index = held_operand(t, call, builtin->operand_count - 2);
    Ir offset = BUILD(Mul, index.bits, number(t->i64, effects->indexed_stride));

    check_within_member(t, call, pointer, BUILD(Add, held(t, pointer).bits, offset),
                        number(t->i64, effects->indexed_size),
                        effects->written_operands ? ACTION_WRITE : ACTION_READ);
}

/* A function such as sincos() stores one value through a pointer. */
static void check_stored_results(Translator *t, Ir call, const Builtin *builtin)
{
    for (unsigned i = 0; i < LESSER(builtin->operand_count, MOST_OPERANDS); i++) {
        const Type type = builtin->types[i + 1];
        Ir pointer = ir_operand(call, i);
        if (!type.is_pointer || !(builtin->effects.written_operands >> i & 1))
            continue;
        check_subscripts(t, call, pointer, ACTION_WRITE);
        check_within_member(t, call, pointer, held(t, pointer).bits,
                            number(t->i64, (int64_t)type.lanes * type.size), ACTION_WRITE);
    }
}

Held translate_call(Translator *t, Ir call)
{
    const Builtin *builtin = builtin_of(t->unit, call);
    const char *name = ir_callee(call);
    Held result = {0};

    if (starts_with(name, UNWRITTEN_MARKER)) {
        IrType type = host_type(t, llvm.TypeOf(call));
        return (Held){llvm.ConstNull(type), number(bits_type(t, type), -1)};
    }
    if (strcmp(name, BAD_SUBSCRIPT) == 0) {
        CALL(t->nothing, machine_bad_index, site_number(t, call), held_operand(t, call, 0).bits,
             ir_operand(call, 1), ir_operand(call, 2), BUILD(Trunc, ir_operand(call, 3), t->i32));
        return result;
    }
    if (!builtin)
        return translate_intrinsic(t, call, name);
    if (builtin->effects.is_atomic)
        check_atomic_word(t, call, builtin);
    if (translate_inlined(t, call, builtin, &result))
        return result;
    if (builtin->effects.indexed_size)
        check_indexed_access(t, call, builtin);
    else if (!builtin->effects.is_atomic && !builtin->effects.meets)
        check_stored_results(t, call, builtin);
    return call_library(t, call, builtin);
}

/* The built-in functions that stand in kernels' inner loops. The library has all of them too, and
 * these are only quicker. Each function here returns false to leave a call to the library. */
#include "compiler/translate/translator.h"

#include <ctype.h>

typedef struct {
    Ir call;
    IrType type;        /* of the result */
    bool is_signed;     /* the first operand is a signed integer */
    const char *suffix; /* what follows the name in the table */
} Call;

typedef struct Inlined Inlined;
struct Inlined {
    const char *name;
    bool (*translate)(Translator *t, const Inlined *row, Call call, Held *result);
    const char *intrinsics[3]; /* for unsigned integers, signed ones and floats */
    size_t field;              /* of a Position */
    bool takes_suffix;
};

static bool position(Translator *t, const Inlined *row, Call call, Held *result)
{
    int64_t axis = 0;

    if (llvm.GetNumArgOperands(call.call) &&
        (!ir_is_number(ir_operand(call.call, 0), &axis) || axis < 0 || axis > 2))
        return false;
    size_t offset = offsetof(ItemView, position) + row->field + axis * sizeof(uint64_t);
    result->bits = host_load(t, call.type, host_field(t, t->item, offset));
    return true;
}

static Ir repeat_lane(Translator *t, Ir scalar, IrType vector)
{
    IrType type = shaped_like(llvm.TypeOf(scalar), vector);
    Ir first = BUILD(InsertElement, llvm.ConstNull(type), scalar, number(t->i32, 0));
    return BUILD(ShuffleVector, first, first, llvm.ConstNull(shaped_like(t->i32, vector)));
}

/* Several functions take a scalar in place of a vector. */
static Held wide_operand(Translator *t, Call call, unsigned index)
{
    Held value = held_operand(t, call.call, index);

    if (!ir_is_vector(call.type) || ir_is_vector(llvm.TypeOf(value.bits)))
        return value;
    return (Held){repeat_lane(t, value.bits, call.type),
                  value.unwritten ? repeat_lane(t, value.unwritten, call.type) : NULL};
}

static bool intrinsic(Translator *t, const Inlined *row, Call call, Held *result)
{
    const char *name = row->intrinsics[ir_is_float(call.type) ? 2 : call.is_signed];
    unsigned count = llvm.GetNumArgOperands(call.call);
    Ir operands[3];
    Ir unwritten = NULL;

    if (!name || host_type(t, call.type) != call.type)
        return false;
    for (unsigned i = 0; i < count; i++) {
        Held operand = wide_operand(t, call, i);
        operands[i] = operand.bits;
        unwritten = either(t, unwritten, operand.unwritten);
    }
    result->bits = emit_intrinsic(t, name, &call.type, 1, operands, count);
    result->unwritten = ir_is_float(call.type) ? unwritten : spread(t, unwritten, call.type);
    return true;
}

static bool reciprocal_root(Translator *t, const Inlined *row, Call call, Held *result)
{
    if (ir_lane_type(call.type) != t->f32 || !intrinsic(t, row, call, result))
        return false;
    result->bits = BUILD(FDiv, real(call.type, 1), result->bits);
    return true;
}

static bool clamp(Translator *t, UNUSED const Inlined *row, Call call, Held *result)
{
    static const char *const maxima[] = {"llvm.umax", "llvm.smax", "llvm.maxnum"};
    static const char *const minima[] = {"llvm.umin", "llvm.smin", "llvm.minnum"};
    int kind = ir_is_float(call.type) ? 2 : call.is_signed;

    if (host_type(t, call.type) != call.type)
        return false;
    Held value = wide_operand(t, call, 0);
    Held low = wide_operand(t, call, 1);
    Held high = wide_operand(t, call, 2);
    Ir is_empty = ir_is_float(call.type)
                      ? BUILD(FCmp, LLVMRealOGT, low.bits, high.bits)
                      : BUILD(ICmp, call.is_signed ? LLVMIntSGT : LLVMIntUGT, low.bits, high.bits);

    result->bits = emit_intrinsic(t, maxima[kind], &call.type, 1, (Ir[]){value.bits, low.bits}, 2);
    result->bits =
        emit_intrinsic(t, minima[kind], &call.type, 1, (Ir[]){result->bits, high.bits}, 2);
    result->unwritten =
        spread(t, either(t, value.unwritten, either(t, low.unwritten, high.unwritten)), call.type);
    *result =
        unspecified_if(t, call.call, *result, is_empty, "clamp() with a minimum above its maximum");
    return true;
}

static bool dot(Translator *t, UNUSED const Inlined *row, Call call, Held *result)
{
    Held a = held_operand(t, call.call, 0);
    Held b = held_operand(t, call.call, 1);

    if (call.type != t->f32 || !ir_is_vector(llvm.TypeOf(a.bits)))
        return false;
    Ir products = BUILD(FMul, a.bits, b.bits);
    result->bits = BUILD(ExtractElement, products, number(t->i32, 0));
    for (unsigned lane = 1; lane < ir_lanes(llvm.TypeOf(products)); lane++)
        result->bits =
            BUILD(FAdd, result->bits, BUILD(ExtractElement, products, number(t->i32, lane)));
    result->unwritten = spread(t, either(t, a.unwritten, b.unwritten), call.type);
    return true;
}

/* atomic_inc() or atomic_add(), as histograms use them. */
static bool count(Translator *t, UNUSED const Inlined *row, Call call, UNUSED Held *result)
{
    bool has_amount = llvm.GetNumArgOperands(call.call) > 1;
    Held counter = held_operand(t, call.call, 0);
    Held amount = has_amount ? held_operand(t, call.call, 1) : (Held){number(t->i32, 1), NULL};

    if (t->tier != TIER_FAST || t->unit->kernel.heeds_schedule || call.type != t->i32)
        return false;
    Ir is_doubtful = either(t, any(t, counter.unwritten), any(t, amount.unwritten));
    Ir pointer =
        is_doubtful ? BUILD(Select, is_doubtful, number(t->i64, 0), counter.bits) : counter.bits;
    Ir is_done = CALL(t->i8, machine_count, site_number(t, call.call), pointer, amount.bits);
    IrBlock after = begin_rare(t, BUILD(IsNull, is_done));
    call_library(t, call.call, builtin_of(t->unit, call.call));
    end_rare(t, after);
    return true;
}

/* The plain barrier, whose flags are nearly always written out. */
static bool barrier(Translator *t, UNUSED const Inlined *row, Call call, UNUSED Held *result)
{
    Ir flags = ir_operand(call.call, 0);

    if (!llvm.IsAConstantInt(flags))
        return false;
    CALL(t->nothing, machine_barrier, site_number(t, call.call), number(t->i32, SCOPE_GROUP), flags,
         number(t->i32, SCOPE_GROUP));
    return true;
}

static bool rotate(Translator *t, UNUSED const Inlined *row, Call call, Held *result)
{
    Held value = held_operand(t, call.call, 0);
    Held count = held_operand(t, call.call, 1);

    result->bits = emit_intrinsic(t, "llvm.fshl", &call.type, 1,
                                  (Ir[]){value.bits, value.bits, count.bits}, 3);
    if (value.unwritten)
        result->unwritten = emit_intrinsic(t, "llvm.fshl", &call.type, 1,
                                           (Ir[]){value.unwritten, value.unwritten, count.bits}, 3);
    result->unwritten = either(t, result->unwritten, spread(t, count.unwritten, call.type));
    return true;
}

/* A scalar condition is true if it is not 0, and a vector's lane if its top bit is set. */
static bool select_lanes(Translator *t, UNUSED const Inlined *row, Call call, Held *result)
{
    Held condition = held_operand(t, call.call, 2);
    LLVMIntPredicate test = ir_is_vector(call.type) ? LLVMIntSLT : LLVMIntNE;
    Ir zero = llvm.ConstNull(llvm.TypeOf(condition.bits));

    if (condition.unwritten) {
        Ir surely_set = BUILD(And, condition.bits, BUILD(Not, condition.unwritten));
        Ir is_open = BUILD(Not, BUILD(ICmp, test, surely_set, zero));
        condition.unwritten = BUILD(And, is_open, BUILD(ICmp, test, condition.unwritten, zero));
    }
    condition.bits = BUILD(ICmp, test, condition.bits, zero);
    *result = choose(t, condition, held_operand(t, call.call, 1), held_operand(t, call.call, 0));
    return true;
}

/* Only those with neither saturation nor a rounding mode. */
static bool convert(Translator *t, UNUSED const Inlined *row, Call call, Held *result)
{
    Ir operand = ir_operand(call.call, 0);
    Held value = held(t, operand);
    bool from_float = ir_is_float(llvm.TypeOf(operand));

    if (strchr(call.suffix, '_') || (from_float && ir_is_float(call.type)))
        return false;
    if (from_float) {
        *result = float_to_integer(t, call.call, call.suffix[0] != 'u');
    } else if (ir_is_float(call.type)) {
        *result = integer_to_float(t, call.call, call.is_signed);
    } else {
        result->bits = BUILD(IntCast2, value.bits, call.type, call.is_signed);
        if (value.unwritten)
            result->unwritten = BUILD(IntCast2, value.unwritten, call.type, call.is_signed);
    }
    return true;
}

/* Of vloadn() or vstoren(), whose last two operands are an index and a pointer. */
static MemoryAccess vector_access(Translator *t, Ir call, IrType type)
{
    unsigned count = llvm.GetNumArgOperands(call);
    Held index = held_operand(t, call, count - 2);
    MemoryAccess access = {.instruction = call,
                           .source = ir_operand(call, count - 1),
                           .type = host_type(t, type),
                           .alignment = llvm.ABISizeOfType(t->unit->layout, ir_lane_type(type))};

    check_written(t, call, index, ACTION_ADDRESS);
    access.size = access.alignment * ir_lanes(type);
    access.offset = BUILD(Mul, index.bits, number(t->i64, (int64_t)access.size));
    return access;
}

static bool load_vector(Translator *t, UNUSED const Inlined *row, Call call, Held *result)
{
    if (!isdigit((unsigned char)call.suffix[0]))
        return false;
    *result = emit_read(t, vector_access(t, call.call, call.type));
    return true;
}

static bool store_vector(Translator *t, UNUSED const Inlined *row, Call call, UNUSED Held *result)
{
    Ir value = ir_operand(call.call, 0);

    if (!isdigit((unsigned char)call.suffix[0]))
        return false;
    emit_write(t, vector_access(t, call.call, llvm.TypeOf(value)), held(t, value));
    return true;
}

static const Inlined table[] = {
    {"get_global_id", position, .field = offsetof(Position, global_id)},
    {"get_local_id", position, .field = offsetof(Position, local_id)},
    {"get_group_id", position, .field = offsetof(Position, group_id)},
    {"get_local_size", position, .field = offsetof(Position, local_size)},
    {"get_num_sub_groups", position, .field = offsetof(Position, sub_group_count)},
    {"get_sub_group_id", position, .field = offsetof(Position, sub_group)},
    {"get_sub_group_local_id", position, .field = offsetof(Position, lane)},
    {"get_sub_group_size", position, .field = offsetof(Position, lane_count)},
    {"min", intrinsic, {"llvm.umin", "llvm.smin"}},
    {"max", intrinsic, {"llvm.umax", "llvm.smax"}},
    {"popcount", intrinsic, {"llvm.ctpop", "llvm.ctpop"}},
    {"fmin", intrinsic, {[2] = "llvm.minnum"}},
    {"fmax", intrinsic, {[2] = "llvm.maxnum"}},
    {"fabs", intrinsic, {[2] = "llvm.fabs"}},
    {"sqrt", intrinsic, {[2] = "llvm.sqrt"}},
    {"floor", intrinsic, {[2] = "llvm.floor"}},
    {"fma", intrinsic, {[2] = "llvm.fma"}},
    {"mad", intrinsic, {[2] = "llvm.fma"}},
    {"ceil", intrinsic, {[2] = "llvm.ceil"}},
    {"native_sqrt", intrinsic, {[2] = "llvm.sqrt"}},
    {"rsqrt", reciprocal_root, {[2] = "llvm.sqrt"}},
    {"native_rsqrt", reciprocal_root, {[2] = "llvm.sqrt"}},
    {"clamp", clamp},
    {"dot", dot},
    {"atomic_inc", count},
    {"atomic_add", count},
    {"barrier", barrier},
    {"rotate", rotate},
    {"select", select_lanes},
    {"convert_", convert, .takes_suffix = true},
    {"vload", load_vector, .takes_suffix = true},
    {"vstore", store_vector, .takes_suffix = true},
};

bool translate_inlined(Translator *t, Ir call, const Builtin *builtin, Held *result)
{
    for (const Inlined *row = table; row < table + COUNT_OF(table); row++) {
        if (!starts_with(builtin->name, row->name))
            continue;
        const char *suffix = builtin->name + strlen(row->name);
        if (*suffix && !row->takes_suffix)
            continue;
        Call about = {call, llvm.TypeOf(call), builtin->types[1].kind == KIND_SIGNED, suffix};
        return row->translate(t, row, about, result);
    }
    return false;
}

/* Calls to the host, rare paths, and the host's own memory. */
#include "compiler/translate/translator.h"

enum {
    MOST_ARGUMENTS = 8
};

Ir emit_call(Translator *t, IrType result, uintptr_t function, Ir *arguments, unsigned count)
{
    IrType parameters[MOST_ARGUMENTS];

    for (unsigned i = 0; i < count; i++)
        parameters[i] = llvm.TypeOf(arguments[i]);
    IrType type = llvm.FunctionType(result, parameters, count, false);
    Ir callee =
        llvm.ConstIntToPtr(llvm.ConstInt(t->i64, function, false), llvm.PointerType(type, 0));
    return BUILD(Call2, type, callee, arguments, count);
}

Ir emit_intrinsic(Translator *t, const char *name, IrType *types, unsigned type_count,
                  Ir *arguments, unsigned count)
{
    Ir callee = llvm.GetIntrinsicDeclaration(t->module, llvm.LookupIntrinsicID(name, strlen(name)),
                                             types, type_count);
    return BUILD(Call2, llvm.GlobalGetValueType(callee), callee, arguments, count);
}

static void mark_rarely_taken(Translator *t, Ir branch)
{
    static const char kind[] = "prof";
    static const char name[] = "branch_weights";
    LLVMMetadataRef weights[] = {llvm.MDStringInContext2(t->context, name, strlen(name)),
                                 llvm.ValueAsMetadata(number(t->i32, 1)),
                                 llvm.ValueAsMetadata(number(t->i32, 1 << 20))};

    llvm.SetMetadata(branch, llvm.GetMDKindIDInContext(t->context, kind, strlen(kind)),
                     llvm.MetadataAsValue(t->context, llvm.MDNodeInContext2(t->context, weights,
                                                                            COUNT_OF(weights))));
}

IrBlock leave_if(Translator *t, Ir condition, IrBlock rare)
{
    IrBlock after = llvm.AppendBasicBlockInContext(t->context, t->function, "");

    llvm.MoveBasicBlockAfter(after, llvm.GetInsertBlock(t->builder));
    Ir branch = llvm.BuildCondBr(t->builder, condition, rare, after);
    if (t->tier == TIER_FAST)
        mark_rarely_taken(t, branch);
    llvm.PositionBuilderAtEnd(t->builder, after);
    return after;
}

IrBlock begin_rare(Translator *t, Ir condition)
{
    if (!condition || (llvm.IsConstant(condition) && llvm.IsNull(condition)))
        return NULL;

    IrBlock rare = llvm.AppendBasicBlockInContext(t->context, t->function, "");
    IrBlock after = leave_if(t, condition, rare);
    llvm.PositionBuilderAtEnd(t->builder, rare);
    return after;
}

void end_rare(Translator *t, IrBlock after)
{
    llvm.BuildBr(t->builder, after);
    llvm.PositionBuilderAtEnd(t->builder, after);
}

Ir host_offset(Translator *t, Ir address, Ir offset)
{
    return BUILD(GEP2, t->i8, address, &offset, 1);
}

Ir host_field(Translator *t, Ir address, size_t offset)
{
    return offset ? host_offset(t, address, number(t->i64, (int64_t)offset)) : address;
}

Ir host_load(Translator *t, IrType type, Ir address)
{
    if (type == t->i1)
        return BUILD(ICmp, LLVMIntNE, host_load(t, t->i8, address), number(t->i8, 0));

    Ir load = BUILD(Load2, type, BUILD(BitCast, address, llvm.PointerType(type, 0)));
    llvm.SetAlignment(load, 1);
    return load;
}

void host_store(Translator *t, Ir value, Ir address)
{
    if (llvm.TypeOf(value) == t->i1)
        value = BUILD(ZExt, value, t->i8);
    address = BUILD(BitCast, address, llvm.PointerType(llvm.TypeOf(value), 0));
    llvm.SetAlignment(llvm.BuildStore(t->builder, value, address), 1);
}

void host_fill(Translator *t, Ir address, uint8_t byte, size_t size)
{
    llvm.BuildMemSet(t->builder, address, number(t->i8, byte), number(t->i64, (int64_t)size), 1);
}

void check_written(Translator *t, Ir instruction, Held value, VirtualAction use)
{
    CALL_IF(any(t, value.unwritten), machine_use_unwritten, site_number(t, instruction),
            number(t->i32, use));
}

Held unspecified_if(Translator *t, Ir instruction, Held result, Ir condition, const char *what)
{
    if (llvm.IsConstant(condition) && llvm.IsNull(condition))
        return result;
    CALL_IF(any(t, condition), machine_unspecified, site_number(t, instruction),
            number(t->i64, (intptr_t)what));
    result.unwritten = either(t, result.unwritten, spread(t, condition, llvm.TypeOf(result.bits)));
    return result;
}

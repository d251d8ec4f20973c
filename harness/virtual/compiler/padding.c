/* Finds the bytes of a copied struct that nobody has to write. Two witnesses each know some: the
 * struct's type in the IR, and the list of fields that clang attaches to the copy. */
#include "compiler/unit.h"

enum {
    LARGEST_COPY = 1 << 20
};

/* The type of what a pointer points to, or NULL. */
static IrType pointee_type(Ir pointer)
{
    pointer = ir_strip_casts(pointer);
    if (ir_opcode(pointer) == LLVMAlloca)
        return llvm.GetAllocatedType(pointer);
    if (llvm.IsAGlobalVariable(pointer))
        return llvm.GlobalGetValueType(pointer);
    if (ir_opcode(pointer) != LLVMGetElementPtr)
        return NULL;

    IrType type = llvm.GetGEPSourceElementType(pointer);
    for (int i = 2; i < llvm.GetNumOperands(pointer); i++)
        type = ir_member_type(type, ir_operand(pointer, i));
    return type;
}

static void clear_fields(const Unit *unit, IrType type, uint8_t *padding)
{
    LLVMTypeKind kind = llvm.GetTypeKind(type);

    if (kind == LLVMArrayTypeKind) {
        size_t step = llvm.ABISizeOfType(unit->layout, llvm.GetElementType(type));
        for (size_t i = 0; step && i < llvm.GetArrayLength(type); i++)
            clear_fields(unit, llvm.GetElementType(type), padding + i * step);
    } else if (kind != LLVMStructTypeKind) {
        memset(padding, 0, llvm.StoreSizeOfType(unit->layout, type));
    } else if (llvm.GetStructName(type) && starts_with(llvm.GetStructName(type), "union.")) {
        /* Whichever member is in use, it has the first byte. */
        memset(padding, 0, LESSER(llvm.ABISizeOfType(unit->layout, type), 1));
    } else {
        for (unsigned i = 0; i < llvm.CountStructElementTypes(type); i++)
            clear_fields(unit, llvm.StructGetTypeAtIndex(type, i),
                         padding + llvm.OffsetOfElement(unit->layout, type, i));
    }
}

/* The list has an offset, a size and a type for each field. */
static void add_unlisted(Ir copy, uint8_t *padding, size_t size)
{
    IrList fields = ir_metadata_operands(ir_metadata(copy, "tbaa.struct"));
    bool *is_listed = NEW(bool, size);

    for (size_t i = 0; i + 2 < fields.count; i += 3) {
        size_t start = llvm.ConstIntGetZExtValue(fields.at[i]);
        size_t end = start + llvm.ConstIntGetZExtValue(fields.at[i + 1]);
        for (size_t at = start; at < LESSER(end, size); at++)
            is_listed[at] = true;
    }
    for (size_t at = 0; fields.count && at < size; at++)
        padding[at] |= !is_listed[at];
    free(is_listed);
    free(fields.at);
}

uint8_t *padding_of_copy(const Unit *unit, Ir copy)
{
    int64_t size = 0;
    if (!ir_is_number(ir_operand(copy, 2), &size) || size <= 0 || size > LARGEST_COPY)
        return NULL;

    uint8_t *padding = NEW(uint8_t, size);
    for (unsigned side = 0; side < 2; side++) {
        IrType type = pointee_type(ir_operand(copy, side));
        if (type && llvm.ABISizeOfType(unit->layout, type) == (uint64_t)size) {
            memset(padding, 1, size);
            clear_fields(unit, type, padding);
        }
    }
    add_unlisted(copy, padding, size);
    if (memchr(padding, 1, size))
        return padding;
    free(padding);
    return NULL;
}

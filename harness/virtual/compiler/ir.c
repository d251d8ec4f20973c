#include "compiler/ir.h"

enum {
    /* LLVM 17 has images and their kin as types of this kind, which older headers lack. */
    TARGET_EXTENSION_TYPE = 20
};

LLVMModuleRef ir_parse(LLVMContextRef context, const void *bitcode, size_t size)
{
    LLVMMemoryBufferRef buffer =
        llvm.CreateMemoryBufferWithMemoryRangeCopy(bitcode, size, "program");
    LLVMModuleRef module = NULL;
    bool has_failed = llvm.ParseBitcodeInContext2(context, buffer, &module);

    llvm.DisposeMemoryBuffer(buffer);
    return has_failed ? NULL : module;
}

Ir ir_first(Ir function)
{
    IrBlock entry = llvm.GetFirstBasicBlock(function);
    return entry ? llvm.GetFirstInstruction(entry) : NULL;
}

Ir ir_next(Ir instruction)
{
    Ir next = llvm.GetNextInstruction(instruction);
    if (next)
        return next;

    IrBlock block = llvm.GetNextBasicBlock(llvm.GetInstructionParent(instruction));
    return block ? llvm.GetFirstInstruction(block) : NULL;
}

LLVMOpcode ir_opcode(Ir value)
{
    return llvm.IsAConstantExpr(value) ? llvm.GetConstOpcode(value)
                                       : llvm.GetInstructionOpcode(value);
}

const char *ir_name(Ir value)
{
    size_t length = 0;
    const char *name = llvm.GetValueName2(value, &length);
    return length ? name : "";
}

Ir ir_operand(Ir value, unsigned index)
{
    return llvm.GetOperand(value, index);
}

const char *ir_callee(Ir value)
{
    if (ir_opcode(value) != LLVMCall)
        return "";
    Ir callee = ir_strip_casts(llvm.GetCalledValue(value));
    return llvm.IsAFunction(callee) ? ir_name(callee) : "";
}

bool ir_is_number(Ir value, int64_t *number)
{
    if (!llvm.IsAConstantInt(value) || ir_is_vector(llvm.TypeOf(value)) ||
        llvm.GetIntTypeWidth(llvm.TypeOf(value)) > 64)
        return false;
    *number = llvm.ConstIntGetSExtValue(value);
    return true;
}

Ir ir_strip_casts(Ir pointer)
{
    while (ir_opcode(pointer) == LLVMBitCast || ir_opcode(pointer) == LLVMAddrSpaceCast)
        pointer = ir_operand(pointer, 0);
    return pointer;
}

Ir ir_base(Ir pointer)
{
    pointer = ir_strip_casts(pointer);
    while (ir_opcode(pointer) == LLVMGetElementPtr)
        pointer = ir_strip_casts(ir_operand(pointer, 0));
    return pointer;
}

bool ir_is_vector(IrType type)
{
    return llvm.GetTypeKind(type) == LLVMVectorTypeKind;
}

unsigned ir_lanes(IrType type)
{
    return ir_is_vector(type) ? llvm.GetVectorSize(type) : 1;
}

IrType ir_lane_type(IrType type)
{
    return ir_is_vector(type) ? llvm.GetElementType(type) : type;
}

bool ir_is_float(IrType type)
{
    LLVMTypeKind kind = llvm.GetTypeKind(ir_lane_type(type));
    return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

bool ir_is_handle(IrType type)
{
    LLVMTypeKind kind = llvm.GetTypeKind(type);
    return kind == LLVMPointerTypeKind || (int)kind == TARGET_EXTENSION_TYPE;
}

IrType ir_member_type(IrType type, Ir index)
{
    if (llvm.GetTypeKind(type) == LLVMStructTypeKind)
        return llvm.StructGetTypeAtIndex(type, llvm.ConstIntGetZExtValue(index));
    return llvm.GetElementType(type);
}

VirtualSpace ir_space(IrType pointer)
{
    /* SPIR's numbering. */
    static const VirtualSpace spaces[] = {SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL};
    unsigned number = llvm.GetPointerAddressSpace(pointer);
    return number < COUNT_OF(spaces) ? spaces[number] : SPACE_GLOBAL;
}

Ir ir_metadata(Ir value, const char *name)
{
    LLVMContextRef context = llvm.GetTypeContext(llvm.TypeOf(value));
    unsigned kind = llvm.GetMDKindIDInContext(context, name, strlen(name));

    if (!llvm.IsAFunction(value))
        return llvm.GetMetadata(value, kind);

    size_t count = 0;
    LLVMValueMetadataEntry *entries = llvm.GlobalCopyAllMetadata(value, &count);
    Ir node = NULL;
    for (unsigned i = 0; i < count; i++) {
        if (llvm.ValueMetadataEntriesGetKind(entries, i) == kind)
            node = llvm.MetadataAsValue(context, llvm.ValueMetadataEntriesGetMetadata(entries, i));
    }
    llvm.DisposeValueMetadataEntries(entries);
    return node;
}

void ir_mark(Ir instruction, const char *name)
{
    LLVMContextRef context = llvm.GetTypeContext(llvm.TypeOf(instruction));

    llvm.SetMetadata(instruction, llvm.GetMDKindIDInContext(context, name, strlen(name)),
                     llvm.MetadataAsValue(context, llvm.MDNodeInContext2(context, NULL, 0)));
}

IrList ir_metadata_operands(Ir node)
{
    IrList operands = {.count = node ? llvm.GetMDNodeNumOperands(node) : 0};

    operands.at = NEW(Ir, operands.count);
    if (node)
        llvm.GetMDNodeOperands(node, operands.at);
    return operands;
}

IrList ir_named_metadata(LLVMModuleRef module, const char *name)
{
    IrList nodes = {.count = llvm.GetNamedMetadataNumOperands(module, name)};

    nodes.at = NEW(Ir, nodes.count);
    llvm.GetNamedMetadataOperands(module, name, nodes.at);
    return nodes;
}

void walk_add(IrWalk *walk, Ir value)
{
    if (!map_get(&walk->seen, (uintptr_t)value)) {
        map_set(&walk->seen, (uintptr_t)value, true);
        APPEND(walk->queue, value);
    }
}

Ir walk_next(IrWalk *walk)
{
    return walk->next < walk->queue.count ? walk->queue.at[walk->next++] : NULL;
}

void walk_end(IrWalk *walk)
{
    free(walk->queue.at);
    map_clear(&walk->seen);
}

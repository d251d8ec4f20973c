/* Gives program-scope variables and constants their memory and their first values. */
#include "compiler/unit.h"

typedef struct {
    Program *program;
    LLVMTargetDataRef layout;
    Map object_of;
} Loader;

void globals_number(LLVMModuleRef module, Map *object_of)
{
    unsigned object = 0;
    EACH_GLOBAL (global, module)
        map_set(object_of, (uintptr_t)global, ++object);
}

static uint64_t evaluate(Loader *loader, Ir constant);

static uint64_t evaluate_offset(Loader *loader, Ir gep)
{
    IrType type = llvm.GetGEPSourceElementType(gep);
    uint64_t offset = 0;

    for (int i = 1; i < llvm.GetNumOperands(gep); i++) {
        Ir index = ir_operand(gep, i);
        bool is_field = i > 1 && llvm.GetTypeKind(type) == LLVMStructTypeKind;
        if (is_field)
            offset += llvm.OffsetOfElement(loader->layout, type, evaluate(loader, index));
        if (i > 1)
            type = ir_member_type(type, index);
        if (!is_field)
            offset += evaluate(loader, index) * llvm.ABISizeOfType(loader->layout, type);
    }
    return offset;
}

/* The bits of a scalar. */
static uint64_t evaluate(Loader *loader, Ir constant)
{
    IrType type = llvm.TypeOf(constant);
    int64_t number = 0;

    if (llvm.IsNull(constant) || llvm.IsUndef(constant) || llvm.IsAFunction(constant))
        return 0;
    if (llvm.IsAGlobalVariable(constant))
        return pointer_to(map_get(&loader->object_of, (uintptr_t)constant));
    if (ir_is_float(type)) {
        unsigned bits = llvm.SizeOfTypeInBits(loader->layout, type);
        constant =
            llvm.ConstBitCast(constant, llvm.IntTypeInContext(loader->program->context, bits));
    }
    if (ir_is_number(constant, &number))
        return number;

    switch (ir_opcode(constant)) {
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        return evaluate(loader, ir_operand(constant, 0));
    case LLVMGetElementPtr:
        return evaluate(loader, ir_operand(constant, 0)) + evaluate_offset(loader, constant);
    default:
        if (!loader->program->lacks)
            loader->program->lacks = format_text("a variable with an initializer of this kind");
        return 0;
    }
}

static void store_constant(Loader *loader, Ir constant, uint8_t *bytes)
{
    IrType type = llvm.TypeOf(constant);
    LLVMTypeKind kind = llvm.GetTypeKind(type);

    if (llvm.IsNull(constant) || llvm.IsUndef(constant))
        return;
    if (kind == LLVMStructTypeKind) {
        for (unsigned i = 0; i < llvm.CountStructElementTypes(type); i++)
            store_constant(loader, ir_operand(constant, i),
                           bytes + llvm.OffsetOfElement(loader->layout, type, i));
    } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        unsigned count = kind == LLVMArrayTypeKind ? llvm.GetArrayLength(type) : ir_lanes(type);
        size_t step = llvm.ABISizeOfType(loader->layout, llvm.GetElementType(type));
        bool is_packed = llvm.IsAConstantDataSequential(constant);
        for (unsigned i = 0; i < count; i++)
            store_constant(loader,
                           is_packed ? llvm.GetElementAsConstant(constant, i)
                                     : ir_operand(constant, i),
                           bytes + i * step);
    } else {
        uint64_t bits = evaluate(loader, constant);
        memcpy(bytes, &bits, LESSER(llvm.StoreSizeOfType(loader->layout, type), sizeof bits));
    }
}

void globals_create(Program *program)
{
    const size_t largest = 1ULL << 30;
    Loader loader = {.program = program, .layout = llvm.GetModuleDataLayout(program->module)};

    globals_number(program->module, &loader.object_of);
    APPEND(program->storages, (Storage){0});
    EACH_GLOBAL (global, program->module) {
        Storage storage = {0};
        /* Those of LLVM's own list functions, and local arrays belong to a group. */
        if (!llvm.IsDeclaration(global) && !starts_with(ir_name(global), "llvm.") &&
            ir_space(llvm.TypeOf(global)) != SPACE_LOCAL)
            storage.size = llvm.ABISizeOfType(loader.layout, llvm.GlobalGetValueType(global));
        if (storage.size > largest && !program->lacks)
            program->lacks = format_text("a variable of more than 1 GiB");
        if (storage.size && storage.size <= largest) {
            storage.bytes = NEW(uint8_t, storage.size);
            storage.unwritten = NEW(uint8_t, storage.size);
            store_constant(&loader, llvm.GetInitializer(global), storage.bytes);
        }
        APPEND(program->storages, storage);
    }
    if (llvm.GetNamedGlobal(program->module, "llvm.global_ctors") && !program->lacks)
        program->lacks = format_text("constructors of program-scope variables");
    map_clear(&loader.object_of);
}

size_t program_variable_bytes(const Program *program)
{
    size_t bytes = 0;
    size_t object = 0;

    if (!program->storages.count)
        return 0;
    EACH_GLOBAL (global, program->module) {
        object++;
        if (ir_space(llvm.TypeOf(global)) == SPACE_GLOBAL)
            bytes += program->storages.at[object].size;
    }
    return bytes;
}

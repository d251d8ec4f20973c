/* Numbers the places at which a kernel can go wrong, and binds its built-in functions. */
#include "compiler/unit.h"

static Shape shape_of(const Unit *unit, Ir value)
{
    IrType type = llvm.TypeOf(value);
    Shape shape = {0};
    int64_t number = 0;

    if (llvm.GetTypeKind(type) == LLVMVoidTypeKind)
        return shape;
    shape.lanes = ir_lanes(type);
    shape.lane_size = ir_is_handle(type) ? sizeof(Pointer)
                                         : llvm.StoreSizeOfType(unit->layout, ir_lane_type(type));
    shape.is_float = ir_is_float(type);
    shape.is_constant = ir_is_number(value, &number);
    shape.constant = shape.is_constant ? llvm.ConstIntGetZExtValue(value) : 0;
    return shape;
}

static bool fits_value(const Unit *unit, Ir value)
{
    LLVMTypeKind kind = llvm.GetTypeKind(llvm.TypeOf(value));
    Shape shape = shape_of(unit, value);
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind &&
           shape.lanes * shape.lane_size <= MOST_VALUE_BYTES;
}

static Builtin *bind(Unit *unit, Ir call, unsigned site)
{
    unsigned count = llvm.GetNumArgOperands(call);
    Shape *operands = NEW(Shape, count);
    bool fits = fits_value(unit, call);

    for (unsigned i = 0; i < count; i++) {
        operands[i] = shape_of(unit, ir_operand(call, i));
        fits &= fits_value(unit, ir_operand(call, i));
    }
    CallSite about = {.symbol = ir_callee(call),
                      .site = site,
                      .result = shape_of(unit, call),
                      .heeds_result = llvm.GetFirstUse(call),
                      .operands = operands,
                      .operand_count = count};
    Builtin *builtin = fits ? builtin_bind(&about) : NULL;
    unit->most_operands = GREATER(unit->most_operands, count);
    free(operands);
    return builtin;
}

static void report_lacking_call(Unit *unit, Ir call)
{
    Ir callee = ir_strip_casts(llvm.GetCalledValue(call));
    const char *name = ir_callee(call);
    char *after_length = NULL;
    int length = (int)strlen(name);

    if (starts_with(name, "_Z")) {
        length = (int)strtol(name + 2, &after_length, 10);
        name = after_length;
    }
    if (llvm.IsAInlineAsm(callee))
        unit_lacks(unit, call, "inline assembly");
    else if (!llvm.IsAFunction(callee))
        unit_lacks(unit, call, "calls through pointers");
    else if (!llvm.IsDeclaration(callee))
        unit_lacks(unit, call, "recursion, as in %.*s()", length, name);
    else
        unit_lacks(unit, call, "the function %.*s()", length, name);
}

bool division_may_fail(Ir division)
{
    int64_t divisor = 0;
    return !ir_is_number(ir_operand(division, 1), &divisor) || divisor == 0 || divisor == -1;
}

bool lane_may_be_outside(Ir access)
{
    int64_t lane = 0;
    return !ir_is_number(ir_operand(access, llvm.GetNumOperands(access) - 1), &lane) || lane < 0 ||
           lane >= ir_lanes(llvm.TypeOf(ir_operand(access, 0)));
}

bool has_signed_lanes(Ir operation)
{
    return llvm.IsAInstruction(operation) && ir_is_vector(llvm.TypeOf(operation)) &&
           ir_metadata(operation, SIGNED_LANES);
}

static bool needs_site(Ir instruction)
{
    const char *callee = ir_callee(instruction);

    switch (ir_opcode(instruction)) {
    case LLVMCall:
        if (starts_with(callee, UNWRITTEN_MARKER))
            return llvm.GetFirstUse(instruction);
        return strcmp(callee, COUNTER) != 0 && !starts_with(callee, "llvm.lifetime") &&
               !starts_with(callee, "llvm.fmuladd");
    case LLVMExtractElement:
    case LLVMInsertElement:
        return lane_may_be_outside(instruction);
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
        return has_signed_lanes(instruction);
    case LLVMLoad:
    case LLVMStore:
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
    case LLVMFPToSI:
    case LLVMFPToUI:
        return true;
    default:
        return llvm.IsATerminatorInst(instruction);
    }
}

static void add_site(Unit *unit, Ir instruction, unsigned loop)
{
    unsigned number = unit->kernel.sites.count;
    const char *callee = ir_callee(instruction);
    Site site = {.instruction = instruction, .loop = loop};
    Builtin *builtin = NULL;
    bool is_lacking = false;

    if (starts_with(callee, UNWRITTEN_MARKER)) {
        site.name = unit_own(unit, source_name(unit, callee + strlen(UNWRITTEN_MARKER)));
        site.is_declaration = true;
        site.is_result = strcmp(site.name, "retval") == 0;
        site.is_folded_fault = strcmp(site.name, FOLDED_FAULT) == 0;
        site.name = site.is_result ? "" : site.name;
    } else if (starts_with(callee, "llvm.memcpy") || starts_with(callee, "llvm.memmove")) {
        site.padding = unit_own(unit, padding_of_copy(unit, instruction));
        site.is_result = ir_metadata(instruction, NO_RESULT);
        site.name = site.is_result ? "" : NULL;
    } else if (ir_opcode(instruction) == LLVMCall && !starts_with(callee, "llvm.") &&
               strcmp(callee, BAD_SUBSCRIPT) != 0) {
        if (*callee && llvm.IsDeclaration(ir_strip_casts(llvm.GetCalledValue(instruction))))
            builtin = bind(unit, instruction, number);
        site.name = builtin ? builtin->name : NULL;
        is_lacking = !builtin;
        if (builtin && starts_with(builtin->name, "async_work_group_"))
            site.padding = unit_own(unit, padding_of_async_copy(builtin));
    }
    map_set(&unit->site_of, (uintptr_t)instruction, number);
    APPEND(unit->kernel.sites, site);
    APPEND(unit->builtins, builtin);

    if (is_lacking)
        report_lacking_call(unit, instruction);
}

/* Decides which of the machine's costlier checks the kernel needs. */
static void sum_up_effects(Unit *unit)
{
    Kernel *kernel = &unit->kernel;
    bool heeds_global_atomics = false;
    unsigned released = 0;
    unsigned barrier_flags = 0;

    for (size_t site = 1; site < kernel->sites.count; site++) {
        Ir call = (Ir)kernel->sites.at[site].instruction;
        if (!unit->builtins.at[site])
            continue;

        const Effects *effects = &unit->builtins.at[site]->effects;
        if (effects->compares || (effects->is_atomic && llvm.GetFirstUse(call))) {
            kernel->heeds_atomics = true;
            heeds_global_atomics |= ir_space(llvm.TypeOf(ir_operand(call, 0))) == SPACE_GLOBAL;
        }
        kernel->heeds_schedule |= kernel->heeds_atomics || effects->overwrites;
        kernel->uses_sub_groups |= effects->uses_sub_groups;
        released |= effects->fence_flags;
        barrier_flags |= effects->barrier_flags;
        if (effects->is_wide_barrier)
            released |= effects->barrier_flags;
        if (effects->releases)
            released |= FENCE_LOCAL | FENCE_GLOBAL;
    }
    if (kernel->language < 200 && heeds_global_atomics)
        released |= barrier_flags & FENCE_GLOBAL;
    kernel->may_hand_over[SPACE_LOCAL] = kernel->heeds_atomics && (released & FENCE_LOCAL);
    kernel->may_hand_over[SPACE_GLOBAL] = kernel->heeds_atomics && (released & FENCE_GLOBAL);
}

void survey_sites(Unit *unit)
{
    EACH_BLOCK (ir, unit->function) {
        const Block *block = block_of(unit, ir);
        EACH_IN_BLOCK (instruction, ir) {
            if (block && needs_site(instruction))
                add_site(unit, instruction, block->loop);
        }
    }
    sum_up_effects(unit);
}

unsigned site_of(const Unit *unit, Ir instruction)
{
    return map_get(&unit->site_of, (uintptr_t)instruction);
}

const Builtin *builtin_of(const Unit *unit, Ir instruction)
{
    return unit->builtins.at[site_of(unit, instruction)];
}

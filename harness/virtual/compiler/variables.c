/* Lists a kernel's objects: the program's globals, then what its parameters point to, then the
 * private variables that are left in memory. */
#include "compiler/unit.h"

#include <ctype.h>

enum {
    LARGEST_FRAME = 16 << 20,
    FRAME_ALIGNMENT = 16,
};

static bool is_identifier_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool has_word(const char *text, const char *word)
{
    size_t length = strlen(word);

    for (const char *at = strstr(text, word); at; at = strstr(at + 1, word)) {
        if ((at == text || !is_identifier_letter(at[-1])) && !is_identifier_letter(at[length]))
            return true;
    }
    return false;
}

/* LLVM makes a name unique with suffixes after a dot, and with digits. */
char *source_name(const Unit *unit, const char *name)
{
    char *whole = format_text("%.*s", (int)strcspn(name, "."), name);
    char *stem = format_text("%s", whole);

    for (size_t length = strlen(stem); length > 1 && isdigit((unsigned char)stem[length - 1]) &&
                                       !has_word(unit->program->source, stem);)
        stem[--length] = '\0';
    bool is_spelt = strcmp(stem, whole) == 0 || has_word(unit->program->source, stem);
    free(is_spelt ? whole : stem);
    return is_spelt ? stem : whole;
}

/* clang puts a function's name and a dot before that of a variable in it, and a number after it. */
static char *global_name(const char *name)
{
    const char *last = name;

    if (starts_with(name, ".str"))
        return format_text("(string)");
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        if (!isdigit((unsigned char)dot[1]))
            last = dot + 1;
    }
    return format_text("%.*s", (int)strcspn(last, "."), last);
}

static size_t innermost_size(const Unit *unit, IrType type)
{
    while (llvm.GetTypeKind(type) == LLVMArrayTypeKind)
        type = llvm.GetElementType(type);
    return llvm.ABISizeOfType(unit->layout, type);
}

static Variable variable_of_type(const Unit *unit, char *name, VirtualSpace space, IrType type)
{
    bool is_array = llvm.GetTypeKind(type) == LLVMArrayTypeKind;

    return (Variable){.name = name,
                      .space = space,
                      .size = llvm.ABISizeOfType(unit->layout, type),
                      .element_size = is_array ? innermost_size(unit, type) : 0,
                      .may_be_written = true};
}

static void add_globals(Unit *unit)
{
    Kernel *kernel = &unit->kernel;

    /* Another kernel may have left a pointer to a global that this one does not name. */
    APPEND(kernel->variables, (Variable){.name = format_text("%s", ""), .space = SPACE_GLOBAL});
    EACH_GLOBAL (global, unit->program->module) {
        Storage *storage = &unit->program->storages.at[kernel->variables.count];
        Ir own = llvm.GetNamedGlobal(unit->module, ir_name(global));
        VirtualSpace space = ir_space(llvm.TypeOf(global));
        Variable variable = variable_of_type(unit, global_name(ir_name(global)), space,
                                             llvm.GlobalGetValueType(global));

        if (space != SPACE_LOCAL) {
            variable.space = space == SPACE_GLOBAL ? SPACE_GLOBAL : SPACE_CONSTANT;
            variable.may_be_written = space == SPACE_GLOBAL && !llvm.IsGlobalConstant(global);
            variable.storage = storage->bytes ? storage : NULL;
        }
        if (space == SPACE_LOCAL ? !own : !variable.storage)
            variable.size = 0;
        APPEND(kernel->variables, variable);
    }
}

static bool call_may_write(const Unit *unit, Ir call, Ir pointer)
{
    const Builtin *builtin = builtin_of(unit, call);
    const char *name = ir_callee(call);

    if (starts_with(name, "llvm.memcpy") || starts_with(name, "llvm.memmove"))
        return ir_operand(call, 0) == pointer;
    /* A function that returns a pointer may return this one. */
    if (!builtin || (ir_is_handle(llvm.TypeOf(call)) && !builtin->effects.meets))
        return true;
    for (unsigned i = 0; i < llvm.GetNumArgOperands(call) && i < 32; i++) {
        if (ir_operand(call, i) == pointer && (builtin->effects.written_operands >> i & 1))
            return true;
    }
    return false;
}

/* Memory that a kernel only reads needs no check for races. */
static bool may_be_written(const Unit *unit, Ir parameter)
{
    IrWalk walk = {0};
    bool is_written = false;

    walk_add(&walk, parameter);
    for (Ir pointer; !is_written && (pointer = walk_next(&walk));) {
        EACH_USE (use, pointer) {
            Ir user = llvm.GetUser(use);
            LLVMOpcode opcode = ir_opcode(user);
            if (opcode == LLVMGetElementPtr || opcode == LLVMBitCast ||
                opcode == LLVMAddrSpaceCast || opcode == LLVMPHI || opcode == LLVMSelect)
                walk_add(&walk, user);
            else if (opcode == LLVMCall)
                is_written |= call_may_write(unit, user, pointer);
            else
                is_written |= opcode != LLVMLoad && opcode != LLVMICmp;
        }
    }
    walk_end(&walk);
    return is_written;
}

/* An opaque pointer has no element type, so this goes by how the kernel indexes it. */
static size_t element_size_of(const Unit *unit, Ir parameter)
{
    size_t size = 0;

    EACH_USE (use, parameter) {
        Ir user = llvm.GetUser(use);
        LLVMOpcode opcode = ir_opcode(user);
        if (opcode == LLVMGetElementPtr)
            return innermost_size(unit, llvm.GetGEPSourceElementType(user));
        if (opcode == LLVMLoad)
            size = llvm.ABISizeOfType(unit->layout, llvm.TypeOf(user));
        if (opcode == LLVMStore && ir_operand(user, 1) == parameter)
            size = llvm.ABISizeOfType(unit->layout, llvm.TypeOf(ir_operand(user, 0)));
    }
    return size;
}

/* The size of a scalar or vector type that is spelt as in "uint4*", or 0. */
static size_t size_of_spelling(const char *spelling)
{
    static const struct {
        const char *name;
        size_t size;
    } scalars[] = {{"char", 1}, {"short", 2}, {"int", 4},    {"long", 8},
                   {"half", 2}, {"float", 4}, {"double", 8}, {"void", 1}};

    spelling += starts_with(spelling, "atomic_") ? strlen("atomic_") : 0;
    spelling += *spelling == 'u';
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        if (!starts_with(spelling, scalars[i].name))
            continue;
        char *end = NULL;
        size_t lanes = strtoul(spelling + strlen(scalars[i].name), &end, 10);
        if (strcmp(end, "*") == 0)
            return scalars[i].size * (lanes == 3 ? 4 : GREATER(lanes, 1));
    }
    return 0;
}

static unsigned add_object(Unit *unit, Ir value, Variable variable)
{
    Kernel *kernel = &unit->kernel;

    if (variable.space == SPACE_PRIVATE) {
        variable.offset = round_up(kernel->frame_bytes + 1,
                                   variable.size < FRAME_ALIGNMENT ? 4 : FRAME_ALIGNMENT);
        kernel->frame_bytes = variable.offset + variable.size;
    }
    map_set(&unit->object_of, (uintptr_t)value, kernel->variables.count);
    APPEND(kernel->variables, variable);
    return kernel->variables.count - 1;
}

static void add_parameter(Unit *unit, unsigned index, const Parameter *parameter)
{
    Kernel *kernel = &unit->kernel;
    Ir value = llvm.GetParam(unit->function, index);
    IrType by_value = parameter_by_value(unit->function, index);
    Slot slot = {.offset = round_up(kernel->argument_bytes, sizeof(Pointer)),
                 .size = parameter->size};

    if (by_value) {
        add_object(
            unit, value,
            variable_of_type(unit, format_text("%s", parameter->name), SPACE_PRIVATE, by_value));
    } else if (parameter->kind == PARAMETER_OTHER) {
        unit_lacks(unit, NULL, "parameters of type %s",
                   parameter->qualifiers & CL_KERNEL_ARG_TYPE_PIPE ? "pipe" : parameter->type_name);
    } else if (parameter->kind != PARAMETER_VALUE && parameter->kind != PARAMETER_SAMPLER) {
        Variable variable = {.name = format_text("%s", parameter->name), .space = SPACE_IMAGE};
        if (parameter->kind != PARAMETER_IMAGE) {
            size_t spelt = size_of_spelling(parameter->type_name);
            variable.space = ir_space(llvm.TypeOf(value));
            variable.element_size = spelt ? spelt : element_size_of(unit, value);
        }
        variable.may_be_written = variable.space == SPACE_LOCAL ||
                                  (variable.space != SPACE_CONSTANT && may_be_written(unit, value));
        slot.object = add_object(unit, value, variable);
    }
    kernel->argument_bytes = slot.offset + slot.size;
    APPEND(kernel->slots, slot);
}

void survey_variables(Unit *unit, const Signature *signature)
{
    Kernel *kernel = &unit->kernel;

    add_globals(unit);
    for (unsigned i = 0; i < signature->parameter_count; i++)
        add_parameter(unit, i, &signature->parameters[i]);

    EACH_INSTRUCTION (variable, unit->function) {
        int64_t count = 0;
        if (ir_opcode(variable) != LLVMAlloca)
            continue;
        if (!ir_is_number(ir_operand(variable, 0), &count) || count != 1)
            unit_lacks(unit, variable, "private arrays of variable length");
        add_object(unit, variable,
                   variable_of_type(unit, source_name(unit, ir_name(variable)), SPACE_PRIVATE,
                                    llvm.GetAllocatedType(variable)));
    }
    kernel->frame_bytes = round_up(kernel->frame_bytes, FRAME_ALIGNMENT);
    if (kernel->frame_bytes > LARGEST_FRAME)
        unit_lacks(unit, NULL, "more than %d MiB of private memory in a work-item",
                   LARGEST_FRAME >> 20);
    if (kernel->variables.count >= MOST_OBJECTS)
        unit_lacks(unit, NULL, "more than %d arrays and structs in a kernel", MOST_OBJECTS - 1);
}

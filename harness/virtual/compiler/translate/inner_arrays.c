/* An access can stray from a row, or from an array in a struct, without leaving its object.
 *
 * A subscript is held to its own array. A pointer is held to the member that it was taken from, but
 * not to a row, since kernels rightly walk a whole array from its first element. An array of one
 * element may stand for one of any length. */
#include "compiler/translate/translator.h"

/* How many elements an index may select among, or 0 if it is not checked. */
static unsigned checked_length(IrType type)
{
    if (ir_is_vector(type))
        return ir_lanes(type);
    if (llvm.GetTypeKind(type) == LLVMArrayTypeKind && llvm.GetArrayLength(type) > 1)
        return llvm.GetArrayLength(type);
    return 0;
}

/* ---- Subscripts ---- */

/* Whether it selects within what its pointer points to, and does not move that pointer. */
static bool is_selection(Ir gep)
{
    return llvm.GetInstructionOpcode(gep) == LLVMGetElementPtr && llvm.GetNumOperands(gep) > 2 &&
           llvm.IsNull(ir_operand(gep, 1));
}

/* Then the check of the object's bounds will do. */
static bool is_whole_variable(Translator *t, Ir pointer, IrType type)
{
    unsigned object = map_get(&t->unit->object_of, (uintptr_t)pointer);
    return t->unit->kernel.variables.at[object].size == llvm.ABISizeOfType(t->unit->layout, type);
}

void check_subscripts(Translator *t, Ir instruction, Ir pointer, VirtualAction action)
{
    for (Ir gep = ir_strip_casts(pointer); is_selection(gep);
         gep = ir_strip_casts(ir_operand(gep, 0))) {
        IrType type = llvm.GetGEPSourceElementType(gep);

        for (int i = 2; i < llvm.GetNumOperands(gep); i++) {
            if (checked_length(type) && !is_whole_variable(t, ir_operand(gep, 0), type)) {
                Ir length = number(t->i64, checked_length(type));
                Ir index = BUILD(IntCast2, held_operand(t, gep, i).bits, t->i64, true);
                CALL_IF(BUILD(ICmp, LLVMIntUGE, index, length), machine_bad_index,
                        site_number(t, instruction), held(t, pointer).bits, index, length,
                        number(t->i32, action));
            }
            type = ir_member_type(type, ir_operand(gep, i));
        }
    }
}

/* ---- Pointers ---- */

/* The last array in a struct that a getelementptr selects, and how many operands lead there. */
typedef struct {
    IrType type; /* NULL if there is none */
    IrType structure;
    int operand_count;
} MemberArray;

static MemberArray selected_field(Ir gep)
{
    IrType type = llvm.GetGEPSourceElementType(gep);
    MemberArray member = {0};

    for (int i = 2; i < llvm.GetNumOperands(gep); i++) {
        IrType outer = type;
        bool is_field = llvm.GetTypeKind(outer) == LLVMStructTypeKind;
        /* LLVM folds a cast of a constant address into the address of its first member. */
        bool may_be_cast = llvm.IsConstant(gep) && llvm.IsNull(ir_operand(gep, i));
        type = ir_member_type(type, ir_operand(gep, i));
        if (is_field && !may_be_cast && !ir_is_vector(type) && checked_length(type))
            member = (MemberArray){.type = type, .structure = outer, .operand_count = i + 1};
    }
    return member;
}

/* A variable that is no array of structs counts as one struct, whatever it is cast to. */
static IrType struct_of_variable(Ir variable)
{
    IrType type = llvm.GlobalGetValueType(variable);

    while (llvm.GetTypeKind(type) == LLVMArrayTypeKind)
        type = llvm.GetElementType(type);
    return llvm.GetTypeKind(type) == LLVMStructTypeKind ? type : llvm.GlobalGetValueType(variable);
}

/* The same, or else a first member whose own selection has been folded away. */
static MemberArray selected_member(Ir gep)
{
    IrType type = llvm.GetGEPSourceElementType(gep);
    Ir address = ir_strip_casts(ir_operand(gep, 0));
    MemberArray member = selected_field(gep);

    if (member.type || !llvm.IsAInstruction(gep) || !ir_metadata(gep, IN_MEMBER) ||
        !llvm.IsAGlobalVariable(ir_base(address)) || ir_is_vector(type) || !checked_length(type) ||
        (ir_opcode(address) == LLVMGetElementPtr && selected_field(address).type))
        return member;

    return (MemberArray){
        .type = type, .structure = struct_of_variable(ir_base(address)), .operand_count = 1};
}

/* Goes back past casts and offsets, but stops at one that selects a member array. */
static Ir origin_of(Ir pointer)
{
    pointer = ir_strip_casts(pointer);
    while (ir_opcode(pointer) == LLVMGetElementPtr && !selected_member(pointer).type)
        pointer = ir_strip_casts(ir_operand(pointer, 0));
    return pointer;
}

static bool may_come_from_member(const Translator *t, Ir pointer)
{
    IrWalk walk = {0};
    Ir origin = NULL;

    walk_add(&walk, origin_of(pointer));
    while ((origin = walk_next(&walk)) && ir_opcode(origin) != LLVMGetElementPtr) {
        LLVMOpcode opcode = ir_opcode(origin);
        if (opcode == LLVMLoad && t->stores_members)
            break;
        if (opcode != LLVMPHI && opcode != LLVMSelect)
            continue;
        for (int i = opcode == LLVMSelect ? 1 : 0; i < llvm.GetNumOperands(origin); i++)
            walk_add(&walk, origin_of(ir_operand(origin, i)));
    }
    walk_end(&walk);
    return origin != NULL;
}

/* The member that a pointer must keep to, or all of memory. */
static Member member_of(Translator *t, Ir pointer)
{
    Ir origin = origin_of(pointer);
    size_t merged = map_get(&t->member_of, (uintptr_t)origin);

    if (merged)
        return t->members.at[merged - 1];
    if (ir_opcode(origin) != LLVMGetElementPtr)
        return (Member){number(t->i64, 0), number(t->i64, -1), number(t->i64, 0)};

    MemberArray array = selected_member(origin);
    MemberShape *shape = unit_own(t->unit, NEW(MemberShape, 1));
    shape->size = (int64_t)llvm.ABISizeOfType(t->unit->layout, array.type);
    shape->element_size = shape->size / checked_length(array.type);
    shape->struct_size = (int64_t)llvm.ABISizeOfType(t->unit->layout, array.structure);
    return (Member){.start = address_up_to(t, origin, array.operand_count).bits,
                    .size = number(t->i64, shape->size),
                    .shape = number(t->i64, (intptr_t)shape)};
}

void check_within_member(Translator *t, Ir instruction, Ir source, Ir pointer, Ir size,
                         VirtualAction action)
{
    if (!may_come_from_member(t, source))
        return;

    Member member = member_of(t, source);
    Ir offset = BUILD(Sub, pointer, member.start);
    Ir strays = BUILD(Or, BUILD(ICmp, LLVMIntUGT, offset, member.size),
                      BUILD(ICmp, LLVMIntUGT, BUILD(Add, offset, size), member.size));
    CALL_IF(strays, machine_left_member, site_number(t, instruction), pointer, size, member.start,
            member.shape, number(t->i32, action));
}

static bool is_member_pointer(const Translator *t, Ir value)
{
    return llvm.GetTypeKind(llvm.TypeOf(value)) == LLVMPointerTypeKind &&
           may_come_from_member(t, value);
}

static void set_member(Translator *t, Ir pointer, Member member)
{
    APPEND(t->members, member);
    map_set(&t->member_of, (uintptr_t)pointer, t->members.count);
}

void member_select(Translator *t, Ir select)
{
    if (!is_member_pointer(t, select))
        return;

    Ir condition = held_operand(t, select, 0).bits;
    Member yes = member_of(t, ir_operand(select, 1));
    Member no = member_of(t, ir_operand(select, 2));
    set_member(t, select,
               (Member){BUILD(Select, condition, yes.start, no.start),
                        BUILD(Select, condition, yes.size, no.size),
                        BUILD(Select, condition, yes.shape, no.shape)});
}

void member_pass_on(Translator *t, Ir phi, unsigned way)
{
    if (is_member_pointer(t, phi))
        set_member(t, phi, member_of(t, ir_operand(phi, way)));
}

void member_begin_phi(Translator *t, Ir phi)
{
    if (is_member_pointer(t, phi))
        set_member(t, phi, (Member){BUILD(Phi, t->i64), BUILD(Phi, t->i64), BUILD(Phi, t->i64)});
}

void member_add_incoming(Translator *t, Ir phi, unsigned way, IrBlock from)
{
    if (!map_get(&t->member_of, (uintptr_t)phi))
        return;

    Member merged = member_of(t, phi);
    Member incoming = member_of(t, ir_operand(phi, way));
    llvm.AddIncoming(merged.start, &incoming.start, &from, 1);
    llvm.AddIncoming(merged.size, &incoming.size, &from, 1);
    llvm.AddIncoming(merged.shape, &incoming.shape, &from, 1);
}

/* ---- Pointers in memory ---- */

bool stores_members(const Translator *t)
{
    EACH_INSTRUCTION (store, t->unit->function) {
        if (ir_opcode(store) == LLVMStore && is_member_pointer(t, ir_operand(store, 0)))
            return true;
    }
    return false;
}

void member_store(Translator *t, Ir store)
{
    Ir pointer = ir_operand(store, 0);

    if (!t->stores_members || llvm.GetTypeKind(llvm.TypeOf(pointer)) != LLVMPointerTypeKind)
        return;
    Member member = member_of(t, pointer);
    CALL(t->nothing, machine_store_member, held_operand(t, store, 1).bits, held(t, pointer).bits,
         member.start, member.size, member.shape);
}

void member_load(Translator *t, Ir load, Ir loaded)
{
    if (!is_member_pointer(t, load))
        return;

    CALL(t->nothing, machine_load_member, held_operand(t, load, 0).bits, loaded, t->scratch);
    set_member(
        t, load,
        (Member){host_load(t, t->i64, host_field(t, t->scratch, offsetof(MemberBounds, start))),
                 host_load(t, t->i64, host_field(t, t->scratch, offsetof(MemberBounds, size))),
                 host_load(t, t->i64, host_field(t, t->scratch, offsetof(MemberBounds, shape)))});
}

void member_copy(Translator *t, Ir to, Ir from, Ir size)
{
    if (t->stores_members)
        CALL(t->nothing, machine_copy_members, to, from, BUILD(IntCast2, size, t->i64, false));
}

/* Writes a kernel for the host.
 *
 * Each value of the kernel becomes two: its bits, and an integer of the same shape with a bit set
 * for each bit that is unwritten. Pointers become the machine's 64-bit ones, and halves their bits.
 * Nothing is carried over that lets LLVM assume the kernel to be right. */
#pragma once

#include "compiler/unit.h"

typedef struct {
    Ir bits;
    Ir unwritten; /* NULL if it is known to have no unwritten bit */
} Held;

/* The array in a struct that a pointer was taken from. */
typedef struct {
    Ir start, size;
    Ir shape; /* the address of a MemberShape */
} Member;

typedef struct {
    Unit *unit;
    int tier;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    Ir function;
    IrType i1, i8, i16, i32, i64, f32, f64, address, nothing;

    LIST(Held) values;
    Map value_of; /* counted from 1 */
    LIST(Member) members;
    Map member_of;       /* by a phi, a select or a load, and counted from 1 */
    bool stores_members; /* the kernel stores a pointer that may have come from one */

    IrBlock *starts, *ends; /* on the host, by block of the kernel */
    Ir item;                /* an ItemView */
    Ir readable;
    Ir frame, turns, fuel;
    Ir scratch; /* the Values of a call */
    Ir trails;  /* a SeedTrail for each seed */
} Translator;

/* Builds an instruction: BUILD(Add, a, b). */
#define BUILD(instruction, ...) llvm.Build##instruction(t->builder, __VA_ARGS__, "")

/* Calls a function of the host. */
#define CALL(result, function, ...)                                                                \
    emit_call(t, result, (uintptr_t)(function), (Ir[]){__VA_ARGS__},                               \
              COUNT_OF(((Ir[]){__VA_ARGS__})))

/* The same, for one that returns nothing, and only if a condition holds, as it rarely does. */
#define CALL_IF(condition, function, ...)                                                          \
    do {                                                                                           \
        IrBlock after_call = begin_rare(t, condition);                                             \
        if (after_call) {                                                                          \
            CALL(t->nothing, function, __VA_ARGS__);                                               \
            end_rare(t, after_call);                                                               \
        }                                                                                          \
    } while (0)

/* values.c */
IrType host_type(Translator *t, IrType type);
IrType bits_type(Translator *t, IrType host); /* the integer type of the same shape */
IrType shaped_like(IrType lane, IrType shape);
Held held(Translator *t, Ir value);
Held held_operand(Translator *t, Ir instruction, unsigned index);
void set_held(Translator *t, Ir value, Held translated);

Ir number(IrType type, int64_t value); /* in each lane */
Ir real(IrType type, double value);
Ir site_number(Translator *t, Ir instruction);
Ir unwritten_or_zero(Translator *t, Held value);

/* For unwritten bits and conditions, either of which may be NULL for none. */
Ir either(Translator *t, Ir a, Ir b);
Ir lanes_with_any(Translator *t, Ir unwritten); /* an i1 for each lane */
Ir any(Translator *t, Ir unwritten);            /* one i1 */

/* All bits of each lane of `type` whose lane in `unwritten` has any. */
Ir spread(Translator *t, Ir unwritten, IrType type);

/* emit.c */
Ir emit_call(Translator *t, IrType result, uintptr_t function, Ir *arguments, unsigned count);
Ir emit_intrinsic(Translator *t, const char *name, IrType *types, unsigned type_count,
                  Ir *arguments, unsigned count);
IrBlock leave_if(Translator *t, Ir condition, IrBlock rare); /* returns where it goes on if not */
IrBlock begin_rare(Translator *t, Ir condition);             /* NULL if the condition cannot hold */
void end_rare(Translator *t, IrBlock after);
Ir host_offset(Translator *t, Ir address, Ir offset);
Ir host_field(Translator *t, Ir address, size_t offset);
Ir host_load(Translator *t, IrType type, Ir address);
void host_store(Translator *t, Ir value, Ir address);
void host_fill(Translator *t, Ir address, uint8_t byte, size_t size);

/* A finding if the value has an unwritten bit. */
void check_written(Translator *t, Ir instruction, Held value, VirtualAction use);

/* Marks the lanes of a result for which `condition` holds as unspecified. `what` is a literal. */
Held unspecified_if(Translator *t, Ir instruction, Held result, Ir condition, const char *what);

/* floats.c: the first two go around each operation. They compute on halves as floats, and flush
 * denormals if the device does. `type` is the kernel's. */
Ir widen_float(Translator *t, Ir bits, IrType type);
Ir narrow_float(Translator *t, Ir value, IrType type);
Held translate_float_operation(Translator *t, Ir instruction);
Held float_to_integer(Translator *t, Ir instruction, bool is_signed);
Held integer_to_float(Translator *t, Ir instruction, bool is_signed);

/* operations.c: an instruction or a constant expression that only computes. */
Held translate_operation(Translator *t, Ir operation);
Held choose(Translator *t, Held condition, Held yes, Held no);

/* overflow.c */
LLVMOpcode checked_operation(Ir call); /* of an intrinsic such as llvm.sadd.with.overflow */
void check_overflow(Translator *t, Ir branch);
void check_lanes(Translator *t, Ir operation);

/* memory.c */
Held address_up_to(Translator *t, Ir gep, int operand_count);
Held translate_load(Translator *t, Ir load);
void translate_store(Translator *t, Ir store);
void translate_lifetime(Translator *t, Ir call, bool starts);

/* An access that `instruction` makes through its operand `source`, moved on by `offset` or NULL. */
typedef struct {
    Ir instruction, source, offset;
    IrType type; /* the host's */
    size_t size, alignment;
} MemoryAccess;

/* The private variable that an access is known to go to, or 0. One that may be dead is the
 * machine's business. */
unsigned private_object(Translator *t, MemoryAccess access);

Held emit_read(Translator *t, MemoryAccess access);
void emit_write(Translator *t, MemoryAccess access, Held value);

/* inner_arrays.c: `pointer` is the kernel's in the first. In the second it is the host's, and has
 * come from the kernel's `source`. */
void check_subscripts(Translator *t, Ir instruction, Ir pointer, VirtualAction action);
void check_within_member(Translator *t, Ir instruction, Ir source, Ir pointer, Ir size,
                         VirtualAction action);

/* These carry a pointer's member through a choice. The second is for a phi with one way in. */
void member_select(Translator *t, Ir select);
void member_pass_on(Translator *t, Ir phi, unsigned way);
void member_begin_phi(Translator *t, Ir phi);
void member_add_incoming(Translator *t, Ir phi, unsigned way, IrBlock from);

/* These carry it through memory, if stores_members() is true of the kernel. */
bool stores_members(const Translator *t);
void member_store(Translator *t, Ir store);
void member_load(Translator *t, Ir load, Ir loaded);
void member_copy(Translator *t, Ir to, Ir from, Ir size);

/* calls.c. The result's bits are NULL if it has none. */
Held translate_call(Translator *t, Ir call);
Held call_library(Translator *t, Ir call, const Builtin *builtin);

/* inlined.c: returns false if the function is left to the library. */
bool translate_inlined(Translator *t, Ir call, const Builtin *builtin, Held *result);

/* What the families of built-in functions share. Operands count from 1 here, as in `values`. */
#pragma once

#include "builtins/lanes.h"

typedef void Run(const Builtin *call, Value *values);

/* Each makes a call ready if it is of the family, and returns NULL if not. `draft` has the call's
 * name, site and types. */
typedef Builtin *Family(const Builtin *draft, const CallSite *site);
Family bind_work_item, bind_integer, bind_math, bind_geometric, bind_selection, bind_conversion,
    bind_vector_access, bind_pointer_function, bind_barrier, bind_atomic, bind_printf, bind_image,
    bind_reduction, bind_exchange, bind_ballot, bind_block_access;

/* A row of a family's table. */
typedef struct {
    const char *name;
    unsigned operand_count;
    Run *run;
    unsigned variant;
    Effects effects;
} Function;

/* Makes the call from the row that has its name and its number of operands, if there is one. */
Builtin *bind_from(const Builtin *draft, const Function *table, size_t count);
#define BIND_FROM(draft, table) bind_from(draft, table, COUNT_OF(table))

/* A copy of the draft, at the start of `size` zeroed bytes. */
void *new_call(const Builtin *draft, Run *run, size_t size);

/* If the text starts with the prefix, this moves past it. */
bool skip(const char **text, const char *prefix);
void skip_digits(const char **text);

Type type_of(Shape shape);

/* Reports a call that OpenCL leaves undefined. The format goes on from the function's name. */
void report_invalid(const Builtin *call, Pointer object, const char *format, ...) FORMAT(3);

/* An operand that is a scalar, a pointer or a handle. */
static inline Word operand(const Builtin *call, const Value *values, unsigned index)
{
    Type type = call->types[index];

    if (type.is_pointer)
        type = (Type){.lanes = 1, .size = sizeof(Pointer)};
    return get_lane(&values[index], type, 0);
}

/* An operand that decides what the call does, so that it must have been written. */
static inline uint64_t deciding_operand(const Builtin *call, const Value *values, unsigned index)
{
    Word word = operand(call, values, index);

    if (word.unwritten)
        machine_use_unwritten(call->site, ACTION_CALL);
    return word.bits;
}

/* Returns false, after a finding, if this part of an address is unwritten. */
static inline bool check_address(const Builtin *call, Word word)
{
    if (word.unwritten)
        machine_use_unwritten(call->site, ACTION_ADDRESS);
    return !word.unwritten;
}

static inline bool points_into(Pointer pointer, VirtualSpace space)
{
    VirtualSpace actual;
    return machine_space_of(pointer, &actual) && actual == space;
}

/* Stores a value through a pointer to its type. */
static inline void write_through(const Builtin *call, Word pointer, Type type, const Value *value)
{
    if (check_address(call, pointer)) {
        machine_write(call->site, pointer.bits, type.lanes * type.size, room_of(type), value->bits,
                      value->unwritten);
    }
}

static inline void set_result(const Builtin *call, Value *values, Word word)
{
    set_all_lanes(values, call->types[0], word);
}

/* A result that OpenCL does not specify. `what` is as for machine_unspecified(). */
static inline Word unspecified(const Builtin *call, uint64_t bits, const char *what)
{
    machine_unspecified(call->site, what);
    return whole(bits, true);
}

/* The effect of a call that writes through this operand. */
#define WRITES(index) (1U << ((index)-1))

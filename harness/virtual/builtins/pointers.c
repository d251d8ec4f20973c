/* Asynchronous copies, and the functions that ask where a generic pointer points. */
#include "builtins/family.h"

/* The variant is the space. */
static void to_space(const Builtin *call, Value *values)
{
    Word pointer = operand(call, values, 1);
    Pointer result = points_into(pointer.bits, call->variant) ? pointer.bits : 0;

    set_result(call, values, whole(result, pointer.unwritten));
}

static void get_fence(const Builtin *call, Value *values)
{
    Word pointer = operand(call, values, 1);
    unsigned flags = points_into(pointer.bits, SPACE_LOCAL) ? FENCE_LOCAL : FENCE_GLOBAL;

    set_result(call, values, whole(flags, pointer.unwritten));
}

static void async_copy(const Builtin *call, Value *values)
{
    Word to = operand(call, values, 1), from = operand(call, values, 2);
    bool is_strided = call->operand_count == 5;
    uint64_t stride = is_strided ? deciding_operand(call, values, 4) : 1;
    bool gathers = points_into(to.bits, SPACE_LOCAL); /* the stride is that of global memory */
    AsyncCopy copy = {
        .to = to.bits,
        .from = from.bits,
        .element_size = room_of(call->types[1]),
        .count = deciding_operand(call, values, 3),
        .to_stride = gathers ? 1 : stride,
        .from_stride = gathers ? stride : 1,
        .event = deciding_operand(call, values, call->operand_count),
    };

    if (!check_address(call, to) || !check_address(call, from))
        copy.count = 0;
    if (stride == 0) {
        report_invalid(call, 0, "is given a stride of 0");
        copy.count = 0;
    }
    set_result(call, values, (Word){.bits = machine_async_copy(call->site, &copy)});
}

static void wait_group_events(const Builtin *call, Value *values)
{
    Wide count = integer_of(deciding_operand(call, values, 1), call->types[1]);
    Word events = operand(call, values, 2);

    if (count < 0 || !check_address(call, events))
        count = 0;
    machine_wait_for_copies(call->site, count, events.bits);
}

/* It is only a hint, so it may reach past the end of a buffer. */
static void prefetch(const Builtin *call UNUSED, Value *values UNUSED)
{
}

static const Function functions[] = {
    {"__to_global", 1, to_space, SPACE_GLOBAL},
    {"__to_local", 1, to_space, SPACE_LOCAL},
    {"__to_private", 1, to_space, SPACE_PRIVATE},
    {"get_fence", 1, get_fence},
    {"async_work_group_copy", 4, async_copy,
     .effects = {.meets = true, .written_operands = WRITES(1)}},
    {"async_work_group_strided_copy", 5, async_copy,
     .effects = {.meets = true, .written_operands = WRITES(1)}},
    {"wait_group_events", 2, wait_group_events, .effects.meets = true},
    {"prefetch", 2, prefetch},
};

Builtin *bind_pointer_function(const Builtin *draft, const CallSite *site UNUSED)
{
    return BIND_FROM(draft, functions);
}

/* Barriers and fences, and the orders and scopes that they share with atomics. */
#include "builtins/memory_model.h"

/* clang's values for memory_order and memory_scope. */
enum {
    MEMORY_ORDER_RELAXED = 0,
    MEMORY_ORDER_ACQUIRE = 2,
    MEMORY_ORDER_RELEASE = 3,
    MEMORY_ORDER_ACQ_REL = 4,
    MEMORY_ORDER_SEQ_CST = 5,
};
static const Scope scopes[] = {SCOPE_ITEM, SCOPE_GROUP, SCOPE_DEVICE, SCOPE_DEVICE,
                               SCOPE_SUB_GROUP};

enum {
    ALL_FENCES = FENCE_LOCAL | FENCE_GLOBAL | FENCE_IMAGE
};

Order order_operand(const Builtin *call, const Value *values, unsigned index, Order usual)
{
    if (index > call->operand_count)
        return usual;

    uint64_t order = deciding_operand(call, values, index);
    switch (order) {
    case MEMORY_ORDER_RELAXED:
        return ORDER_RELAXED;
    case MEMORY_ORDER_ACQUIRE:
        return ORDER_ACQUIRE;
    case MEMORY_ORDER_RELEASE:
        return ORDER_RELEASE;
    case MEMORY_ORDER_ACQ_REL:
        return ORDER_ACQ_REL;
    case MEMORY_ORDER_SEQ_CST:
        return ORDER_SEQ_CST;
    default:
        report_invalid(call, 0, "is given %d, which is no memory_order", (int)order);
        return usual;
    }
}

Scope scope_operand(const Builtin *call, const Value *values, unsigned index, Scope usual)
{
    if (index > call->operand_count)
        return usual;

    uint64_t scope = deciding_operand(call, values, index);
    if (scope < COUNT_OF(scopes))
        return scopes[scope];
    report_invalid(call, 0, "is given %d, which is no memory_scope", (int)scope);
    return usual;
}

bool may_release(Shape order)
{
    if (!order.is_constant)
        return true;
    return order.constant != MEMORY_ORDER_RELAXED && order.constant != MEMORY_ORDER_ACQUIRE;
}

/* The variant is the scope of those who meet. */
static void barrier(const Builtin *call, Value *values)
{
    unsigned flags = deciding_operand(call, values, 1) & ALL_FENCES;
    Scope scope = scope_operand(call, values, 2, call->variant);

    machine_barrier(call->site, call->variant, flags, scope);
}

/* The variant is the order of a fence that has no operand for it. */
static void fence(const Builtin *call, Value *values)
{
    unsigned flags = deciding_operand(call, values, 1) & ALL_FENCES;
    Order order = order_operand(call, values, 2, call->variant);
    Scope scope = scope_operand(call, values, 3, SCOPE_GROUP);

    machine_fence(call->site, flags, order, scope);
}

static const Function functions[] = {
    {"barrier", 1, barrier, SCOPE_GROUP},
    {"work_group_barrier", 1, barrier, SCOPE_GROUP},
    {"work_group_barrier", 2, barrier, SCOPE_GROUP},
    {"sub_group_barrier", 1, barrier, SCOPE_SUB_GROUP},
    {"sub_group_barrier", 2, barrier, SCOPE_SUB_GROUP},
    {"mem_fence", 1, fence, ORDER_ACQ_REL},
    {"read_mem_fence", 1, fence, ORDER_ACQUIRE},
    {"write_mem_fence", 1, fence, ORDER_RELEASE},
    {"atomic_work_item_fence", 3, fence, ORDER_SEQ_CST},
};

static bool may_be_wider(Shape scope, Scope than)
{
    if (!scope.is_constant || scope.constant >= COUNT_OF(scopes))
        return true;
    return scopes[scope.constant] > than;
}

Builtin *bind_barrier(const Builtin *draft, const CallSite *site)
{
    Builtin *call = BIND_FROM(draft, functions);
    if (!call)
        return NULL;

    const Shape *shapes = site->operands;
    unsigned flags = shapes[0].is_constant ? shapes[0].constant & ALL_FENCES : ALL_FENCES;
    bool is_explicit = call->operand_count > 1;
    if (call->run == barrier) {
        call->effects = (Effects){
            .meets = true,
            .uses_sub_groups = call->variant == SCOPE_SUB_GROUP,
            .barrier_flags = flags,
            .is_wide_barrier = is_explicit && may_be_wider(shapes[1], call->variant),
        };
    } else if (is_explicit ? may_release(shapes[1]) : call->variant & ORDER_RELEASE) {
        call->effects.fence_flags = flags;
    }
    return call;
}

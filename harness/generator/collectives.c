/* What the sub-group functions give. */
#include "generator/term.h"

static Scalar identity(Operator op, const Type *type)
{
    uint64_t ones = type->size == 8 ? UINT64_MAX : UINT32_MAX;
    uint64_t highest = type->kind == TYPE_SIGNED ? ones / 2 : ones;
    uint64_t lowest = ones - highest;

    if (op == ADD)
        return (Scalar){type, 0};
    return (Scalar){type, op == MINIMUM ? highest : lowest};
}

static Scalar fold(const Term *call, const Scalar *values, size_t count)
{
    Scalar total = identity(call->op, call->type);

    for (size_t lane = 0; lane < count && total.type; lane++)
        total = scalar_operate(call->op, call->type, (Scalar[]){total, values[lane], total});
    return total;
}

static size_t count_true(const Scalar *values, size_t count)
{
    size_t trues = 0;
    for (size_t lane = 0; lane < count; lane++)
        trues += scalar_is_true(values[lane]);
    return trues;
}

const Type *collective_type(const Term *call)
{
    bool votes = call->number == COLLECTIVE_ALL || call->number == COLLECTIVE_ANY;
    return votes ? &type_int : call->type;
}

Scalar collective_result(const Term *call, const SubGroup *sub_group, size_t lane)
{
    const Scalar undefined = {0};
    const Scalar *values = sub_group->values;
    size_t size = sub_group->size;
    uint64_t source = sub_group->sources[lane];

    for (size_t other = 0; call->number != COLLECTIVE_SHUFFLE && other < size; other++) {
        if (!values[other].type || sub_group->sources[other] != source)
            return undefined;
    }
    switch (call->number) {
    case COLLECTIVE_REDUCE:
        return fold(call, values, size);
    case COLLECTIVE_INCLUSIVE_SCAN:
        return fold(call, values, lane + 1);
    case COLLECTIVE_EXCLUSIVE_SCAN:
        return fold(call, values, lane);
    case COLLECTIVE_ALL:
        return (Scalar){&type_int, count_true(values, size) == size};
    case COLLECTIVE_ANY:
        return (Scalar){&type_int, count_true(values, size) > 0};
    default:
        return source < size ? values[source] : undefined;
    }
}

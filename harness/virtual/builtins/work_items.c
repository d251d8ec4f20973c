/* The functions that tell a work-item where it is. */
#include "builtins/family.h"

static uint64_t groups_along(const Launch *launch, unsigned d)
{
    return (launch->global_size[d] + launch->local_size[d] - 1) / launch->local_size[d];
}

static uint64_t global_linear_id(const Launch *launch, const Position *item)
{
    uint64_t id = 0;

    for (int d = 2; d >= 0; d--)
        id = id * launch->global_size[d] + (item->global_id[d] - launch->offset[d]);
    return id;
}

static uint64_t enqueued_sub_groups(const Launch *launch)
{
    uint64_t items = launch->local_size[0] * launch->local_size[1] * launch->local_size[2];
    return round_up(items, launch->sub_group_size) / launch->sub_group_size;
}

/* The name, the answer for the dimension d, and the answer for a dimension that there cannot be. */
#define QUERIES_BY_DIMENSION(X)                                                                    \
    X(get_global_id, machine_position()->global_id[d], 0)                                          \
    X(get_local_id, machine_position()->local_id[d], 0)                                            \
    X(get_group_id, machine_position()->group_id[d], 0)                                            \
    X(get_global_offset, machine_launch()->offset[d], 0)                                           \
    X(get_global_size, machine_launch()->global_size[d], 1)                                        \
    X(get_local_size, machine_position()->local_size[d], 1)                                        \
    X(get_enqueued_local_size, machine_launch()->local_size[d], 1)                                 \
    X(get_num_groups, groups_along(machine_launch(), d), 1)

/* The name, the answer, and whether that depends on the size of sub-groups. */
#define QUERIES(X)                                                                                 \
    X(get_work_dim, machine_launch()->dimensions, false)                                           \
    X(get_global_linear_id, global_linear_id(machine_launch(), machine_position()), false)         \
    X(get_local_linear_id, machine_position()->linear_id, false)                                   \
    X(get_sub_group_id, machine_position()->sub_group, true)                                       \
    X(get_sub_group_local_id, machine_position()->lane, true)                                      \
    X(get_sub_group_size, machine_position()->lane_count, true)                                    \
    X(get_max_sub_group_size, machine_launch()->sub_group_size, true)                              \
    X(get_num_sub_groups, machine_position()->sub_group_count, true)                               \
    X(get_enqueued_num_sub_groups, enqueued_sub_groups(machine_launch()), true)

#define DEFINE_BY_DIMENSION(name, answer, otherwise)                                               \
    static void name(const Builtin *call, Value *values)                                           \
    {                                                                                              \
        Word dimension = operand(call, values, 1);                                                 \
        uint64_t d = dimension.bits;                                                               \
        set_result(call, values, whole(d < 3 ? (answer) : (otherwise), dimension.unwritten));      \
    }
QUERIES_BY_DIMENSION(DEFINE_BY_DIMENSION)

#define DEFINE(name, answer, of_sub_groups)                                                        \
    static void name(const Builtin *call, Value *values)                                           \
    {                                                                                              \
        set_result(call, values, (Word){.bits = (answer)});                                        \
    }
QUERIES(DEFINE)

#define ROW_BY_DIMENSION(name, answer, otherwise) {#name, 1, name},
#define ROW(name, answer, of_sub_groups)                                                           \
    {#name, 0, name, .effects.uses_sub_groups = (of_sub_groups)},
static const Function functions[] = {QUERIES_BY_DIMENSION(ROW_BY_DIMENSION) QUERIES(ROW)};

Builtin *bind_work_item(const Builtin *draft, const CallSite *site UNUSED)
{
    return BIND_FROM(draft, functions);
}

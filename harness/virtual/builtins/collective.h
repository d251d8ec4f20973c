/* What the functions share that the work-items of a group or a sub-group call together. */
#pragma once

#include "builtins/family.h"

/* The size of every sub-group but perhaps the last of a group. */
static inline unsigned full_sub_group(void)
{
    return machine_launch()->sub_group_size;
}

static inline Effects effects_of_meeting(Scope among)
{
    return (Effects){.meets = true, .uses_sub_groups = among == SCOPE_SUB_GROUP};
}

/* The size of the clusters that a sub-group is cut into. After a finding, it is a full one's. */
static inline unsigned cluster_operand(const Builtin *call, const Value *values, unsigned index)
{
    unsigned size = deciding_operand(call, values, index);

    if (__builtin_popcount(size) == 1 && size <= full_sub_group())
        return size;
    report_invalid(call, 0, "is given a cluster of %u, and not a power of two up to %u", size,
                   full_sub_group());
    return full_sub_group();
}

/* Whether an earlier access happens before what the running work-item does now. */
#pragma once

#include "machine/state.h"

/* The commonest reasons: there was no access, or a barrier of the whole group lies between. */
INLINE bool is_before_group_barrier(Stamp earlier, VirtualSpace space)
{
    const Group *group = machine.group;
    return earlier - group->fenced[space].floor < group->fenced[space].span || !earlier;
}

/* Those, or it was this work-item's own. */
INLINE bool is_plainly_ordered(Stamp earlier, VirtualSpace space)
{
    return is_before_group_barrier(earlier, space) || stamp_same_item(earlier, machine.item->stamp);
}

/* Those, or a sub-group's barrier or a wait for a copy lies between. Only atomics are left. */
bool is_ordered_by_barrier(Stamp earlier, VirtualSpace space);

/* Moves the group's clock on, and returns the new epoch. */
uint64_t clock_tick(void);

/* Gives the running work-item a new epoch of its own, and returns it. */
uint64_t begin_epoch(void);

/* Orders the accesses of these work-items, which are a sub-group or the whole group. */
void order_by_barrier(Item *items, unsigned count, Scope among, unsigned flags);

#include "machine/ordering.h"

#include "machine/findings.h"

static bool is_pending_copy(Stamp stamp)
{
    const Group *group = machine.group;

    for (size_t i = 0; i < group->copies.count; i++) {
        if (stamp_epoch(group->copies.at[i].stamp) == stamp_epoch(stamp))
            return true;
    }
    return false;
}

bool is_ordered_by_barrier(Stamp earlier, VirtualSpace space)
{
    const SubGroup *sub_group = machine.item->sub_group;

    if (is_plainly_ordered(earlier, space))
        return true;
    if (stamp_group(earlier) != machine.group->number)
        return false;
    if (stamp_is_copy(earlier))
        return !is_pending_copy(earlier);
    return earlier < sub_group->fenced[space] &&
           stamp_item(earlier) - sub_group->first < sub_group->count;
}

uint64_t clock_tick(void)
{
    Group *group = machine.group;

    /* Copies take their epochs from the other end. */
    if (group->clock + group->copy_count + 1 >= stamp_layout.last_epoch)
        report_unsupported(0, "so many barriers in one group of a launch this large");
    return ++group->clock;
}

uint64_t begin_epoch(void)
{
    uint64_t epoch = clock_tick();

    machine.item->stamp = (machine.item->stamp & stamp_layout.who) | stamp_of(0, epoch, 0);
    return epoch;
}

void order_by_barrier(Item *items, unsigned count, Scope among, unsigned flags)
{
    Group *group = machine.group;
    uint64_t epoch = clock_tick();
    Stamp now = stamp_of(group->number, epoch, 0);

    for (VirtualSpace space = 0; (int)space < SHARED_SPACES; space++) {
        if (!(flags & 1U << space))
            continue;
        if (among == SCOPE_GROUP)
            group->fenced[space].span = now - group->fenced[space].floor;
        else
            items->sub_group->fenced[space] = now;
    }
    if (among == SCOPE_GROUP)
        group->last_barrier = epoch;
    else
        group->has_narrow_order = true;
    for (Item *item = items; item < items + count; item++)
        item->stamp = (item->stamp & stamp_layout.who) | now;
}

// Counts barriers, and keeps a group together where its items might part ways around one.

CLV_INLINE uint clv_barrier(CLV_ITEM, uint flags)
{
    clv_item->epoch[CLV_LOCAL] += (flags & CLK_LOCAL_MEM_FENCE) != 0;
    clv_item->epoch[CLV_GLOBAL] += (flags & CLK_GLOBAL_MEM_FENCE) != 0;
    if (flags & CLK_LOCAL_MEM_FENCE)
        clv_restamp(clv_item, CLV_LOCAL);
    if (flags & CLK_GLOBAL_MEM_FENCE)
        clv_restamp(clv_item, CLV_GLOBAL);
    return flags;
}

CLV_INLINE uint clv_sub_group_barrier(CLV_ITEM, uint flags)
{
    clv_item->steps[CLV_LOCAL] += (flags & CLK_LOCAL_MEM_FENCE) != 0;
    clv_item->steps[CLV_GLOBAL] += (flags & CLK_GLOBAL_MEM_FENCE) != 0;
    clv_restamp(clv_item, CLV_LOCAL);
    clv_restamp(clv_item, CLV_GLOBAL);
    return flags;
}

// Returns item 0's choice, and an item that chose otherwise, or else 0. It has no branch for a
// driver to get wrong, and ballots take turns at two pairs of cells, which saves a third barrier.
// Its barriers are not counted, so they hide no race.
CLV_INLINE uint2 clv_ballot(CLV_ITEM, uint choice)
{
    volatile local uint *cells = (local uint *)clv_item->near + 4 * (clv_item->ballots++ % 2);
    uint item = clv_item->item;

    cells[item == 0 ? 0 : 2] = choice;
    cells[item == 0 ? 1 : 2] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[cells[0] != choice ? 1 : 2] = item;
    barrier(CLK_LOCAL_MEM_FENCE);
    return (uint2)(cells[0], cells[1]);
}

CLV_COLD void clv_diverge(global clv_Log *log, uint site, ulong group, uint item, uint dissenter)
{
    if (dissenter && item == dissenter)
        clv_log(log, CLV_DIVERGED, site, 0, CLV_SLOTS, 0, 0, group, item, 0, 0, 0);
}

// For a choice that surely decides whether a barrier is reached. All items go the way of the first,
// since a device may crash or hang on a divergent barrier.
CLV_INLINE uint clv_agree(CLV_ITEM, uint site, uint choice)
{
    uint2 ballot = clv_ballot(clv_item, choice);
    clv_diverge(clv_item->log, site, clv_item->group, clv_item->item, ballot.y);
    barrier(CLK_LOCAL_MEM_FENCE);
    return ballot.x;
}

CLV_INLINE uint clv_agree_unless_split(CLV_ITEM, uint site, uint choice)
{
    return clv_item->split ? choice : clv_agree(clv_item, site, choice);
}

// For a choice that only may decide it. Items go their own ways, and the group is split until they
// meet again.
CLV_INLINE uint clv_split(CLV_ITEM, uint site, uint choice)
{
    clv_item->split = clv_ballot(clv_item, choice).y ? site + 1 : 0;
    return choice;
}

CLV_INLINE uint clv_split_unless_split(CLV_ITEM, uint site, uint choice)
{
    return clv_item->split ? choice : clv_split(clv_item, site, choice);
}

// Whether a barrier may be taken. Reaching one in a split group is the fault.
CLV_INLINE bool clv_together(CLV_ITEM, uint site)
{
    if (clv_item->split)
        clv_report(clv_item, CLV_DIVERGED, site, 0, CLV_SLOTS, 0, 0, clv_item->split);
    return !clv_item->split;
}

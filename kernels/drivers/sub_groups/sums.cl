// Sums by reductions and barriers of sub-groups.

T share_of_sums(local const T *cells)
{
    T share = 0;
    for (uint k = LANE; k < SUB_GROUPS; k += LANES)
        share += cells[k];
    return share;
}

KERNEL one_item_ends(SUM_PARAMETERS)
{
    finish_alone(sub_group_reduce_add(sum_strided(in, n)), cells, partials);
}

KERNEL all_end(SUM_PARAMETERS)
{
    gather_sums(sub_group_reduce_add(sum_strided(in, n)), cells);
    T sum = sub_group_reduce_add(share_of_sums(cells));
    if (SEAT == ITEMS - 1)
        partials[get_group_id(0)] = sum;
}

// The result is added to its place, so that it is wrong if other sub-groups get into the branch.
void end_in(uint which, SUM_PARAMETERS)
{
    if (SEAT == 0)
        partials[get_group_id(0)] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    gather_sums(sub_group_reduce_add(sum_strided(in, n)), cells);
    if (SUB_GROUP == which) {
        T sum = sub_group_reduce_add(share_of_sums(cells));
        if (LANE == 0)
            partials[get_group_id(0)] += sum;
    }
}

KERNEL first_ends(SUM_PARAMETERS)
{
    end_in(0, in, partials, n, cells);
}

KERNEL last_ends(SUM_PARAMETERS)
{
    end_in(SUB_GROUPS - 1, in, partials, n, cells);
}

KERNEL others_return(SUM_PARAMETERS)
{
    gather_sums(sub_group_reduce_add(sum_strided(in, n)), cells);
    if (SUB_GROUP > 0)
        return;
    T sum = sub_group_reduce_add(share_of_sums(cells));
    if (LANE == 0)
        partials[get_group_id(0)] = sum;
}

// Each sub-group takes tiles until none is left, so some take more turns than others.
KERNEL uneven_turns(SUM_PARAMETERS)
{
    const uint tile = 50, step = get_num_groups(0) * SUB_GROUPS * tile;
    T sum = 0;
    for (uint start = (get_group_id(0) * SUB_GROUPS + SUB_GROUP) * tile; start < n; start += step) {
        T own = 0;
        for (uint i = start + LANE; i < min(start + tile, n); i += LANES)
            own += in[i];
        sum += sub_group_reduce_add(own);
    }
    finish_alone(sum, cells, partials);
}

// The first sub-group ends a tree in local memory, with barriers of its own.
KERNEL barrier_tail(SUM_PARAMETERS)
{
    cells[SEAT] = sum_strided(in, n);
    SYNC();
    if (SUB_GROUP == 0) {
        for (uint k = LANE + LANES; k < ITEMS; k += LANES)
            cells[LANE] += cells[k];
        for (uint live = LANES; live > 1; live = (live + 1) / 2) {
            sub_group_barrier(CLK_LOCAL_MEM_FENCE);
            if (LANE < live / 2)
                cells[LANE] += cells[LANE + (live + 1) / 2];
        }
    }
    SYNC();
    if (SEAT == ITEMS - 1)
        partials[get_group_id(0)] = cells[0];
}

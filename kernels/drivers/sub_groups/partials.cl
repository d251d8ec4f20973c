// The start and the end of a sum. Each group leaves one partial result.

#define SUM_PARAMETERS global const T *in, global T *partials, uint n, local T *cells

T sum_strided(global const T *in, uint n)
{
    T own = 0;
    for (uint i = get_group_id(0) * ITEMS + SEAT; i < n; i += get_num_groups(0) * ITEMS)
        own += in[i];
    return own;
}

// Takes each sub-group's sum from its first lane.
void gather_sums(T sum, local T *cells)
{
    if (LANE == 0)
        cells[SUB_GROUP] = sum;
    SYNC();
}

void finish_alone(T sum, local T *cells, global T *partials)
{
    gather_sums(sum, cells);
    if (SEAT == 0) {
        for (uint k = 1; k < SUB_GROUPS; k++)
            sum += cells[k];
        partials[get_group_id(0)] = sum;
    }
}

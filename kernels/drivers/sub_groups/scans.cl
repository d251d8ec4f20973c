// Inclusive scans. Each group scans a row of n.

#define SCAN_PARAMETERS global const T *in, global T *out, uint n, local T *cells

// The first sub-group turns the sums of all sub-groups into their offsets.
KERNEL first_scans_sums(SCAN_PARAMETERS)
{
    uint i = get_group_id(0) * n + SEAT;
    T sum = sub_group_scan_inclusive_add(SEAT < n ? in[i] : 0);
    if (LANE == LANES - 1)
        cells[SUB_GROUP] = sum;
    SYNC();
    if (SUB_GROUP == 0) {
        T carry = 0;
        for (uint start = 0; start < SUB_GROUPS; start += LANES) {
            uint k = start + LANE;
            T own = k < SUB_GROUPS ? cells[k] : 0, before = sub_group_scan_exclusive_add(own);
            if (k < SUB_GROUPS)
                cells[k] = carry + before;
            carry += sub_group_broadcast(before + own, LANES - 1);
        }
    }
    SYNC();
    if (SEAT < n)
        out[i] = cells[SUB_GROUP] + sum;
}

// Each group gives its row to another sub-group.
KERNEL one_carries(SCAN_PARAMETERS)
{
    uint row = get_group_id(0) * n;
    T carry = 0;
    if (SUB_GROUP != get_group_id(0) % SUB_GROUPS)
        return;
    for (uint start = 0; start < n; start += LANES) {
        uint k = start + LANE;
        T sum = carry + sub_group_scan_inclusive_add(k < n ? in[row + k] : 0);
        if (k < n)
            out[row + k] = sum;
        carry = sub_group_broadcast(sum, LANES - 1);
    }
}

#if SHUFFLES
KERNEL shuffle_doubling(SCAN_PARAMETERS)
{
    uint i = get_group_id(0) * n + SEAT;
    T sum = SEAT < n ? in[i] : 0;
    for (uint gap = 1; gap < LANES; gap *= 2) {
        T other = sub_group_shuffle(sum, LANE >= gap ? LANE - gap : 0);
        sum += LANE >= gap ? other : 0;
    }
    if (LANE == LANES - 1)
        cells[SUB_GROUP] = sum;
    SYNC();
    for (uint k = 0; k < SUB_GROUP; k++)
        sum += cells[k];
    if (SEAT < n)
        out[i] = sum;
}
#endif

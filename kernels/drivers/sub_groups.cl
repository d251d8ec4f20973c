// Sums, scans, sorts and histograms as people write them with sub-groups. Each is right at any
// width, and for any way in which a driver deals work-items out to sub-groups. WIDTH asks for a
// width, unless it is 0. Only the kernel that SHAPE_name names is built, since a driver may lack
// the functions of another.

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#if WIDTH
#define KERNEL __attribute__((intel_reqd_sub_group_size(WIDTH))) kernel void
#else
#define KERNEL kernel void
#endif

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define LANE get_sub_group_local_id()
#define LANES get_sub_group_size()
#define SUB_GROUP get_sub_group_id()
#define SUB_GROUPS get_num_sub_groups()
#define ITEMS (uint)(get_local_size(0) * get_local_size(1))
// Counts the work-items of a group in the order of their sub-groups and lanes.
#define SEAT (SUB_GROUP * get_max_sub_group_size() + LANE)

// ---- Sums. Each group leaves one partial result. ----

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

T share_of_sums(local const T *cells)
{
    T share = 0;
    for (uint k = LANE; k < SUB_GROUPS; k += LANES)
        share += cells[k];
    return share;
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

#ifdef SHAPE_one_item_ends
KERNEL one_item_ends(SUM_PARAMETERS)
{
    finish_alone(sub_group_reduce_add(sum_strided(in, n)), cells, partials);
}
#endif

#ifdef SHAPE_all_end
KERNEL all_end(SUM_PARAMETERS)
{
    gather_sums(sub_group_reduce_add(sum_strided(in, n)), cells);
    T sum = sub_group_reduce_add(share_of_sums(cells));
    if (SEAT == ITEMS - 1)
        partials[get_group_id(0)] = sum;
}
#endif

// The result is added to its place, so that it is wrong if other sub-groups get into the branch.
#define ONE_SUB_GROUP_ENDS(which)                                                                  \
    if (SEAT == 0)                                                                                 \
        partials[get_group_id(0)] = 0;                                                             \
    barrier(CLK_GLOBAL_MEM_FENCE);                                                                 \
    gather_sums(sub_group_reduce_add(sum_strided(in, n)), cells);                                  \
    if (SUB_GROUP == (which)) {                                                                    \
        T sum = sub_group_reduce_add(share_of_sums(cells));                                        \
        if (LANE == 0)                                                                             \
            partials[get_group_id(0)] += sum;                                                      \
    }

#ifdef SHAPE_first_ends
KERNEL first_ends(SUM_PARAMETERS){ONE_SUB_GROUP_ENDS(0)}
#endif

#ifdef SHAPE_last_ends
KERNEL last_ends(SUM_PARAMETERS){ONE_SUB_GROUP_ENDS(SUB_GROUPS - 1)}
#endif

#ifdef SHAPE_others_return
KERNEL others_return(SUM_PARAMETERS)
{
    gather_sums(sub_group_reduce_add(sum_strided(in, n)), cells);
    if (SUB_GROUP > 0)
        return;
    T sum = sub_group_reduce_add(share_of_sums(cells));
    if (LANE == 0)
        partials[get_group_id(0)] = sum;
}
#endif

// Each sub-group takes tiles until none is left, so some take more turns than others.
#ifdef SHAPE_uneven_turns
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
#endif

// The first sub-group ends a tree in local memory, with barriers of its own.
#ifdef SHAPE_barrier_tail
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
#endif

#ifdef SHAPE_shuffle_tree
KERNEL shuffle_tree(SUM_PARAMETERS)
{
    T sum = sum_strided(in, n);
    for (uint gap = 1; gap < LANES; gap *= 2) {
        T other = sub_group_shuffle(sum, min(LANE + gap, LANES - 1));
        sum += LANE + gap < LANES ? other : 0;
    }
    finish_alone(sum, cells, partials);
}
#endif

// Only the lanes that still hold a part of the sum shuffle.
#ifdef SHAPE_live_lanes_shuffle
KERNEL live_lanes_shuffle(SUM_PARAMETERS)
{
    T sum = sum_strided(in, n);
    for (uint gap = 1; gap < LANES; gap *= 2) {
        if (LANE % gap == 0 && (LANE ^ gap) < LANES)
            sum += sub_group_shuffle_xor(sum, gap);
    }
    finish_alone(sum, cells, partials);
}
#endif

// The even and the odd lanes each pass their values on, in their own arm of a branch.
#ifdef SHAPE_both_arms_shuffle
KERNEL both_arms_shuffle(SUM_PARAMETERS)
{
    T own = sum_strided(in, n);
    uint next = LANE + 2 < LANES ? LANE + 2 : LANE % 2;
    if (LANE % 2)
        own = sub_group_shuffle(own + 1, next) - 1;
    else
        own = -sub_group_shuffle(-own, next);
    finish_alone(sub_group_reduce_add(own), cells, partials);
}
#endif

// ---- Inclusive scans. Each group scans a row of n. ----

#define SCAN_PARAMETERS global const T *in, global T *out, uint n, local T *cells

// The first sub-group turns the sums of all sub-groups into their offsets.
#ifdef SHAPE_first_scans_sums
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
#endif

#ifdef SHAPE_shuffle_doubling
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

// Each group gives its row to another sub-group.
#ifdef SHAPE_one_carries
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
#endif

// ---- A sort. Each group sorts a row of n, which must fit it. ----

#ifdef SHAPE_broadcast_ranks
KERNEL broadcast_ranks(global T *keys, uint n)
{
    global T *row = keys + get_group_id(0) * n;
    T key = row[min(SEAT, n - 1)];
    uint rank = 0;
    for (uint start = 0; start < n; start += LANES) {
        T held = row[min(start + LANE, n - 1)];
        for (uint lane = 0; lane < min(LANES, n - start); lane++) {
            T other = sub_group_broadcast(held, lane);
            rank += other < key || (other == key && start + lane < SEAT);
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (SEAT < n)
        row[rank] = key;
}
#endif

// ---- Histograms of the low four bits. ----

#define HISTOGRAM_PARAMETERS global const uint *in, global uint *counts, uint n
#define BINS 16

uint own_bin(global const uint *in, uint n)
{
    uint i = get_group_id(0) * ITEMS + SEAT;
    return i < n ? in[i] % BINS : BINS;
}

#ifdef SHAPE_ballots
KERNEL ballots(HISTOGRAM_PARAMETERS)
{
    uint own = own_bin(in, n);
    for (uint bin = 0; bin < BINS; bin++) {
        uint4 votes = popcount(sub_group_ballot(own == bin));
        if (LANE == 0)
            atomic_add(&counts[bin], votes.x + votes.y + votes.z + votes.w);
    }
}
#endif

// A sub-group goes round once for each bin that it has.
#ifdef SHAPE_until_all_done
KERNEL until_all_done(HISTOGRAM_PARAMETERS)
{
    uint own = own_bin(in, n);
    while (sub_group_any(own < BINS)) {
        uint bin = sub_group_reduce_min(own), count = sub_group_reduce_add((uint)(own == bin));
        if (LANE == 0)
            atomic_add(&counts[bin], count);
        own = own == bin ? BINS : own;
    }
}
#endif

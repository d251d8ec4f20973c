// An inclusive sum in one launch, after Merrill and Garland's decoupled look-back. Each work-group
// takes a tile and posts the tile's total. It then adds up what the tiles before it have posted,
// until it meets one that knows the sum of everything so far.
//
// It assumes nothing of the width of a sub-group, or of the order in which groups start.

#define PER_ITEM 2

enum {
    POSTED_NOTHING,
    POSTED_TOTAL,
    POSTED_PREFIX
};

// The release makes the value visible to whoever sees the state.
void post(global uint *slot, uint value, global atomic_uint *state, uint posted)
{
    *slot = value;
    atomic_store_explicit(state, posted, memory_order_release, memory_scope_device);
}

uint await_post(global atomic_uint *state)
{
    uint posted = POSTED_NOTHING;
    while (posted == POSTED_NOTHING)
        posted = atomic_load_explicit(state, memory_order_acquire, memory_scope_device);
    return posted;
}

// The sum of all tiles before this one. A sub-group reads a window of them at a time, one for each
// lane, with the nearest in lane 0.
uint look_back(uint tile, global atomic_uint *states, global const uint *totals,
               global const uint *prefixes)
{
    const uint lane = get_sub_group_local_id();
    const uint window = get_sub_group_size();
    uint sum = 0;

    for (uint unread = tile; unread > 0; unread -= min(unread, window)) {
        uint value = 0;
        bool is_prefix = false;
        if (lane < unread) {
            const uint other = unread - 1 - lane;
            is_prefix = await_post(&states[other]) == POSTED_PREFIX;
            value = is_prefix ? prefixes[other] : totals[other];
        }
        const uint last_lane = sub_group_reduce_min(is_prefix ? lane : UINT_MAX);
        sum += sub_group_reduce_add(lane <= last_lane ? value : 0);
        if (last_lane != UINT_MAX)
            break;
    }
    return sum;
}

// Turns the sub-groups' sums into the sum before each, and returns the tile's total. There may be
// more sub-groups than lanes.
uint scan_sub_groups(local uint *sums)
{
    const uint count = get_num_sub_groups();
    uint total = 0;

    for (uint start = 0; start < count; start += get_sub_group_size()) {
        const uint at = start + get_sub_group_local_id();
        const uint sum = at < count ? sums[at] : 0;
        const uint before = total + sub_group_scan_exclusive_add(sum);
        if (at < count)
            sums[at] = before;
        total += sub_group_reduce_add(sum);
    }
    return total;
}

// `next_tile` and `states` start as zeros. `sums` has room for each sub-group.
kernel void scan(global const uint *input, global uint *output, uint n,
                 global atomic_uint *next_tile, global atomic_uint *states, global uint *totals,
                 global uint *prefixes, local uint *sums)
{
    local uint shared_tile, before_tile;
    const uint lane = get_sub_group_local_id();

    // Tiles go to groups in the order in which those start, so none waits for one yet to start.
    if (get_local_id(0) == 0)
        shared_tile = atomic_fetch_add(next_tile, 1);
    barrier(CLK_LOCAL_MEM_FENCE); // for the tile's number
    const uint tile = shared_tile;
    const uint item = get_sub_group_id() * get_max_sub_group_size() + lane;
    const uint first = (tile * get_local_size(0) + item) * PER_ITEM;

    uint values[PER_ITEM];
    uint own = 0;
    for (uint k = 0; k < PER_ITEM; k++) {
        values[k] = first + k < n ? input[first + k] : 0;
        own += values[k];
    }
    const uint through_item = sub_group_scan_inclusive_add(own);
    if (lane == get_sub_group_size() - 1)
        sums[get_sub_group_id()] = through_item;
    barrier(CLK_LOCAL_MEM_FENCE); // for the sub-groups' sums

    if (get_sub_group_id() == 0) {
        const uint total = scan_sub_groups(sums);
        if (lane == 0)
            post(&totals[tile], total, &states[tile], POSTED_TOTAL);
        const uint before = look_back(tile, states, totals, prefixes);
        if (lane == 0) {
            post(&prefixes[tile], before + total, &states[tile], POSTED_PREFIX);
            before_tile = before;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE); // for the sums before the tile and each sub-group

    uint sum = before_tile + sums[get_sub_group_id()] + through_item - own;
    for (uint k = 0; k < PER_ITEM && first + k < n; k++) {
        sum += values[k];
        output[first + k] = sum;
    }
}

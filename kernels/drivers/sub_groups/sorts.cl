// Each group sorts a row of n, which must fit it.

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

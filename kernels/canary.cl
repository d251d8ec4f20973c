// One fault of each kind, for a group of two items and two cells. Each argument turns one on.
kernel void canary(global int *cells, int races, int overruns, int guesses, int overflows,
                   int diverges)
{
    size_t item = get_local_id(0);
    int never_set;

    if (races)
        cells[0] = (int)item;
    if (overruns)
        cells[2 + item] = 1;
    if (guesses && item == 0 && never_set)
        cells[1] = 1;
    if (overflows && item == 0)
        cells[1] = INT_MAX + overflows;
    if (diverges && item == 0)
        barrier(CLK_LOCAL_MEM_FENCE);
}

// Every group waits for the last one, which cannot start while they fill the device.
kernel void deadlock(volatile global int *cells)
{
    if (get_group_id(0) == get_num_groups(0) - 1)
        atomic_inc(cells);
    while (atomic_or(cells, 0) == 0) {
    }
}

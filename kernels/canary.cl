// One fault of each kind, for a group of two items and two cells. Each argument turns one on.
kernel void canary(global int *cells, int races, int overruns, int guesses, int diverges)
{
    size_t item = get_local_id(0);
    int never_set;

    if (races)
        cells[0] = (int)item;
    if (overruns)
        cells[2 + item] = 1;
    if (guesses && item == 0 && never_set)
        cells[1] = 1;
    if (diverges && item == 0)
        barrier(CLK_LOCAL_MEM_FENCE);
}

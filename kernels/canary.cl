// One fault of each kind, for a group of two items and two cells.
kernel void canary(global int *cells)
{
    size_t item = get_local_id(0);
    int never_set;

    cells[0] = (int)item;
    cells[2 + item] = 1;
    if (item == 0 && never_set)
        cells[1] = 1;
    if (item == 0)
        barrier(CLK_LOCAL_MEM_FENCE);
}

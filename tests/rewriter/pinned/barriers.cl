int wait_and_read(local int *cells, int t)
{
    if (cells[0] > t)
        return 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return cells[t];
}

kernel void guards(global int *out, local int *cells, int n)
{
    int t = get_local_id(0);
    if (n > 0)
        barrier(CLK_LOCAL_MEM_FENCE);
    if (t < 4)
        barrier(CLK_GLOBAL_MEM_FENCE);
#pragma unroll
    for (int i = 0; i < n; i++) {
        if (out[t] == i)
            continue;
        if (t == i)
            break;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t > 100)
        return;
    if (n)
        out[t] = wait_and_read(cells, t);
}

kernel void jumps(global int *out, local int *cells)
{
    switch (get_local_id(0) / 64) {
    case 0:
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (out[get_global_id(0)])
        goto done;
    event_t copied = async_work_group_copy(cells, out, 4, 0);
    copied = async_work_group_strided_copy(cells + 4, out, 4, 2, copied);
    wait_group_events(1, &copied);
done:
    do {
    } while (false);
}

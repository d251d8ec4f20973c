// Asynchronous copies. Each group takes its row of n elements of type T through local memory.

#define PARAMETERS global const T *in, global T *out, uint n, uint stride, local T *cells
#define ROW (get_group_id(0) * n * stride)

kernel void straight(PARAMETERS)
{
#if PREFETCH
    prefetch(in + ROW, n);
#endif
    event_t copy = async_work_group_copy(cells, in + ROW, n, 0);
    wait_group_events(1, &copy);
    copy = async_work_group_copy(out + ROW, cells, n, 0);
    wait_group_events(1, &copy);
}

kernel void gather(PARAMETERS)
{
    event_t copy = async_work_group_strided_copy(cells, in + ROW, n, stride, 0);
    wait_group_events(1, &copy);
    for (uint i = get_local_id(0); i < n; i += get_local_size(0))
        out[ROW + i * stride] = cells[i];
}

kernel void scatter(PARAMETERS)
{
    for (uint i = get_local_id(0); i < n; i += get_local_size(0))
        cells[i] = in[ROW + i * stride];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t copy = async_work_group_strided_copy(out + ROW, cells, n, stride, 0);
    wait_group_events(1, &copy);
}

// Two copies in share an event, and two copies out have one each.
kernel void chained(PARAMETERS)
{
    uint part = n / 2;
    event_t copies[2];
    copies[0] = async_work_group_copy(cells, in + ROW, part, 0);
    copies[0] = async_work_group_copy(cells + part, in + ROW + part, n - part, copies[0]);
    wait_group_events(1, copies);
    copies[0] = async_work_group_copy(out + ROW, cells, part, 0);
    copies[1] = async_work_group_copy(out + ROW + part, cells + part, n - part, 0);
    wait_group_events(2, copies);
}

// The next tile arrives while this one is stored. `cells` has room for two tiles of 8.
kernel void double_buffered(PARAMETERS)
{
    event_t copy = async_work_group_copy(cells, in + ROW, min(n, 8u), 0);
    for (uint start = 0; start < n; start += 8) {
        wait_group_events(1, &copy);
        if (start + 8 < n)
            copy = async_work_group_copy(cells + (start + 8) % 16, in + ROW + start + 8,
                                         min(n - start - 8, 8u), 0);
        for (uint i = get_local_id(0); i < min(n - start, 8u); i += get_local_size(0))
            out[ROW + start + i] = cells[start % 16 + i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

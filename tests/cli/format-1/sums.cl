// Sums each group's elements. RACY leaves out a barrier, and LOSSY an element.
kernel void sum(global const int *in, global int *out, local int *shared)
{
    size_t t = get_local_id(0);
    shared[t] = in[get_global_id(0)];
    if (!RACY)
        barrier(CLK_LOCAL_MEM_FENCE);
    if (t == get_local_size(0) - 1) {
        int total = 0;
        for (size_t i = LOSSY; i <= t; i++)
            total += shared[i];
        out[get_group_id(0)] = total;
    }
}

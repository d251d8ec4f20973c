// Code around a guard on the work-item's id. A compiler may narrow the range of ids that it runs to
// those which pass the guard, or conclude something of the ids from code that never returns.

#ifdef WIDTH
// A group is one sub-group of WIDTH. Each FUNCTION_name gives the number of lanes that call it.
// GUARD_name says which work-items store that, and n is 2.

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

uint count_lanes(void)
{
#if defined(FUNCTION_ballot)
    uint4 votes = popcount(sub_group_ballot(1));
    return votes.x + votes.y + votes.z + votes.w;
#elif defined(FUNCTION_non_uniform_reduce)
    return sub_group_non_uniform_reduce_add(1U);
#elif defined(FUNCTION_reduce)
    return sub_group_reduce_add(1U);
#elif defined(FUNCTION_any)
    return sub_group_any(get_sub_group_local_id() == WIDTH - 1) ? WIDTH : 0;
#elif defined(FUNCTION_broadcast)
    return sub_group_broadcast(get_sub_group_local_id() + 1, WIDTH - 1);
#elif defined(FUNCTION_shuffle)
    return sub_group_shuffle(get_sub_group_local_id() + 1, WIDTH - 1);
#endif
}

__attribute__((intel_reqd_sub_group_size(WIDTH))) kernel void guarded(global uint *out, uint n)
{
#ifdef GUARD_early_return
    if (get_local_id(0) >= n)
        return;
#endif
    uint lanes = count_lanes();
#ifdef GUARD_bounds
    if (get_global_id(0) < n)
        out[get_global_id(0)] = lanes;
#else
    if (get_local_id(0) == 0)
        out[get_group_id(0)] = lanes;
#endif
}

#else
// Each of these copies n positive elements, with two groups of n / 2 work-items.

void require(bool condition)
{
    if (!condition) {
        for (;;) {
        }
    }
}

// The first work-item of each dozen checks and loads it.
kernel void dead_end(global const int *in, global int *out, int n, local int *cells)
{
    const int start = get_group_id(0) * get_local_size(0);

    if (get_local_id(0) % 12 == 0) {
        for (int k = get_local_id(0); k < get_local_id(0) + 12; k++) {
            require(in[start + k] > 0);
            cells[k] = in[start + k];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = cells[get_local_id(0) / 12 * 12 + get_local_id(0) % 12];
}

// Every work-item asserts, before and after a barrier.
kernel void assertions(global const int *in, global int *out, int n, local int *cells)
{
    const int t = get_local_id(0), last = get_local_size(0) - 1, i = get_global_id(0);

    require(i < n);
    cells[last - t] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    require(cells[t] > 0);
    out[i] = cells[last - t];
}

// As polyhedral code generators write it: the ids count against the bound, and each work-item that
// passes takes up to three elements.
kernel void negated_ids(global const int *in, global int *out, int n, local int *cells)
{
    const int t = get_local_id(0), g = get_group_id(0), size = get_local_size(0);

    if (-1 + n + -3 * size * g + -3 * t >= 0) {
        for (int k = 3 * (size * g + t); k <= min(n - 1, 2 + 3 * (size * g + t)); k++)
            out[k] = in[k];
    }
}

kernel void negated_local_id(global const int *in, global int *out, int n, local int *cells)
{
    const int t = get_local_id(0), g = get_group_id(0);

    if (-1 * t + n / 4 - 1 >= 0)
        vstore2(vload2(n / 4 * g + t, in), n / 4 * g + t, out);
}
#endif

// The softmax of each row of halves, by one group whose sub-groups have WIDTH items.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// Gives every item the maximum, or the sum, of all the group's values.
float fold_group(float own, bool is_sum, local float *parts)
{
    own = is_sum ? sub_group_reduce_add(own) : sub_group_reduce_max(own);
    if (get_sub_group_local_id() == 0)
        parts[get_sub_group_id()] = own;
    barrier(CLK_LOCAL_MEM_FENCE);

    float all = parts[0];
    for (uint part = 1; part < get_num_sub_groups(); part++)
        all = is_sum ? all + parts[part] : fmax(all, parts[part]);
    barrier(CLK_LOCAL_MEM_FENCE); // before the next fold writes its parts
    return all;
}

__attribute__((intel_reqd_sub_group_size(WIDTH))) kernel void
softmax(global const half *x, global half *y, uint n, float scale, local float *parts)
{
    const uint item = get_local_id(0), items = get_local_size(0);
    x += get_group_id(0) * n;
    y += get_group_id(0) * n;

    float highest = -INFINITY;
    for (uint i = item; i < n; i += items)
        highest = fmax(highest, scale * x[i]);
    highest = fold_group(highest, false, parts);

    float sum = 0;
    for (uint i = item; i < n; i += items)
        sum += exp(scale * x[i] - highest);
    sum = fold_group(sum, true, parts);

    for (uint i = item; i < n; i += items)
        y[i] = exp(scale * x[i] - highest) / sum;
}

// Reductions that are right unless one of the macros below is defined.

#ifndef HIGHEST
#define HIGHEST INFINITY
#endif
#ifndef LOWEST
#define LOWEST (-INFINITY)
#endif
#ifndef PER_ITEM
#define PER_ITEM 1
#endif

static inline float apply(char op, float a, float b)
{
    return op == '+' ? a + b : op == '<' ? fmin(a, b) : fmax(a, b);
}

static inline void tree(char op, float identity, ulong n, global const float *in,
                        global float *partials, local float *scratch)
{
    uint t = get_local_id(0);
    float mine = identity;

#ifdef SHORT_LENGTH
    n = (ushort)n;
#endif
#ifdef IDLE_GROUPS_LEAVE
    if (get_group_id(0) * get_local_size(0) * PER_ITEM >= n)
        return;
#endif
    for (ulong i = get_global_id(0) * PER_ITEM; i < n; i += get_global_size(0) * PER_ITEM) {
#ifdef PAIRS_ASSUMED
        for (uint k = 0; k < max(PER_ITEM / 2 * 2, 1) && i + k < n; k++)
#else
        for (uint k = 0; k < PER_ITEM && i + k < n; k++)
#endif
            mine = apply(op, mine, in[i + k]);
    }
    scratch[t] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint width = get_local_size(0) / 2; width; width /= 2) {
        if (t < width)
            scratch[t] = apply(op, scratch[t], scratch[t + width]);
#ifdef LOCK_STEP
        if (width > 32)
#endif
            barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0)
        partials[get_group_id(0)] = scratch[0];
}

kernel void reduce_sum(ulong n, global const float *in, global float *partials,
                       local float *scratch)
{
    tree('+', 0, n, in, partials, scratch);
}

kernel void reduce_min(ulong n, global const float *in, global float *partials,
                       local float *scratch)
{
    tree('<', HIGHEST, n, in, partials, scratch);
}

kernel void reduce_max(ulong n, global const float *in, global float *partials,
                       local float *scratch)
{
    tree('>', LOWEST, n, in, partials, scratch);
}

// The reduce contract: each group leaves the sum, minimum or maximum of its share of the input. See
// docs/contracts.md.
//
//   -DT=type           int, uint, long, ulong, float (the default) or double
//   -DANY_GROUP_SIZE   groups need not be a power of two in size
//   -DCPU_FORM         for groups of one item, each of which takes a contiguous chunk

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#ifndef T
#define T float
#endif

#define LOWEST_int INT_MIN
#define LOWEST_uint 0
#define LOWEST_long LONG_MIN
#define LOWEST_ulong 0
#define LOWEST_float (-INFINITY)
#define LOWEST_double (-INFINITY)
#define HIGHEST_int INT_MAX
#define HIGHEST_uint UINT_MAX
#define HIGHEST_long LONG_MAX
#define HIGHEST_ulong ULONG_MAX
#define HIGHEST_float INFINITY
#define HIGHEST_double INFINITY
// Integer sums wrap, which OpenCL C defines only for unsigned types.
#define WRAPPING_int uint
#define WRAPPING_uint uint
#define WRAPPING_long ulong
#define WRAPPING_ulong ulong
#define WRAPPING_float float
#define WRAPPING_double double
#define JOIN(a, b) a##b
#define FOR_TYPE(name, type) JOIN(name, type)

typedef enum {
    SUM,
    MINIMUM,
    MAXIMUM
} Op;

// Not min() and max(), which OpenCL leaves undefined for infinities.
static inline T combine(Op op, T a, T b)
{
    if (op == SUM)
        return (T)((FOR_TYPE(WRAPPING_, T))a + (FOR_TYPE(WRAPPING_, T))b);
    return (a < b) == (op == MINIMUM) ? a : b;
}

static inline void reduce(Op op, T identity, ulong n, global const T *in, global T *partials,
                          local T *scratch)
{
    T result = identity;
#ifdef CPU_FORM
    ulong chunk = (n + get_num_groups(0) - 1) / get_num_groups(0);
    ulong first = get_group_id(0) * chunk;
    for (ulong i = first; i < min(first + chunk, n); i++)
        result = combine(op, result, in[i]);
    partials[get_group_id(0)] = result;
#else
    size_t item = get_local_id(0);
    for (ulong i = get_global_id(0); i < n; i += get_global_size(0))
        result = combine(op, result, in[i]);
    scratch[item] = result;

    // The upper part of what is left folds onto the lower.
    for (size_t left = get_local_size(0); left > 1;) {
        size_t folded = left / 2;
#ifdef ANY_GROUP_SIZE
        left -= folded;
#else
        left = folded;
#endif
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < folded)
            scratch[item] = combine(op, scratch[item], scratch[item + left]);
    }
    if (item == 0)
        partials[get_group_id(0)] = scratch[0];
#endif
}

kernel void reduce_sum(ulong n, global const T *in, global T *partials, local T *scratch)
{
    reduce(SUM, 0, n, in, partials, scratch);
}

kernel void reduce_min(ulong n, global const T *in, global T *partials, local T *scratch)
{
    reduce(MINIMUM, FOR_TYPE(HIGHEST_, T), n, in, partials, scratch);
}

kernel void reduce_max(ulong n, global const T *in, global T *partials, local T *scratch)
{
    reduce(MAXIMUM, FOR_TYPE(LOWEST_, T), n, in, partials, scratch);
}

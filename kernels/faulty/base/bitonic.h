// A stable bitonic sort with NaNs last, which is right unless one of the macros below is defined.
// Every comparator points the same way: each merge starts by mirroring its upper half.

typedef struct {
    uint sizes[1];
    uint strides[1];
    uint offset;
    int dims;
} TensorInfoCl;

static inline int bit_order(float key)
{
    return as_int(key) < 0 ? ~(as_int(key) & INT_MAX) : as_int(key);
}

static inline bool less(float a, float b, int power2size)
{
#ifdef NAN_BY_BITS_WHEN_SHORT
    if (power2size <= 8 && (isnan(a) || isnan(b)))
        return bit_order(a) < bit_order(b);
#endif
#ifdef ZEROS_TOLD_APART
    if (a == b)
        return bit_order(a) < bit_order(b);
#endif
    return a < b || (isnan(b) && !isnan(a));
}

// `origin` is 0 for padding, and otherwise a pair's old position plus 1.
static inline bool out_of_order(float low, int low_origin, float high, int high_origin,
                                int power2size)
{
#ifndef PADDING
    if (!low_origin || !high_origin)
        return high_origin;
#endif
    if (less(high, low, power2size))
        return true;
#ifdef TIES_REVERSED
    return !less(low, high, power2size) && low_origin < high_origin;
#else
    return !less(low, high, power2size) && low_origin > high_origin;
#endif
}

static inline void wait_for_stage(uint stride, bool has_pair)
{
#if defined(LOCK_STEP)
    if (stride >= 32)
        barrier(CLK_LOCAL_MEM_FENCE);
#elif defined(WRONG_FENCE)
    barrier(CLK_GLOBAL_MEM_FENCE);
#elif defined(BARRIER_IN_BOUNDS_CHECK)
    if (has_pair)
        barrier(CLK_LOCAL_MEM_FENCE);
#else
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

kernel void bitonicSortKVInPlace(global TensorInfoCl *keys_info, global float *keys, uint slices,
                                 uint slice_size, uint key_stride, int power2size,
                                 global TensorInfoCl *values_info, global float *values,
                                 uint value_stride, local float *shared_keys,
                                 local float *shared_values, local int *shared_valid)
{
    uint slice = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +
                 get_group_id(0);
    uint t = get_local_id(0);
    if (slice >= slices)
        return;
#ifdef KEY_STRIDE_FOR_VALUES
    value_stride = key_stride;
#endif
    uint key_base = keys_info->offset + slice * keys_info->strides[0];
    uint value_base = values_info->offset + slice * values_info->strides[0];

    for (uint i = 2 * t; i < 2 * t + 2 && i < power2size; i++) {
        if (i < slice_size) {
            shared_keys[i] = keys[key_base + i * key_stride];
            shared_values[i] = values[value_base + i * value_stride];
            shared_valid[i] = i + 1;
            continue;
        }
#if defined(PADDING)
        shared_keys[i] = PADDING;
#elif defined(PADDING_LOADED)
        shared_keys[i] = keys[key_base + i * key_stride];
#endif
#ifndef PADDING_UNMARKED
        shared_valid[i] = 0;
#endif
    }

    for (uint size = 2; size <= power2size; size <<= 1) {
        for (uint stride = size >> 1; stride; stride >>= 1) {
            uint low = (t & ~(stride - 1)) << 1 | (t & (stride - 1));
            uint high = low ^ (stride == size >> 1 ? size - 1 : stride);
            wait_for_stage(stride, 2 * t < slice_size);

            float key = shared_keys[low];
            float value = shared_values[low];
            int origin = shared_valid[low];
            if (out_of_order(key, origin, shared_keys[high], shared_valid[high], power2size)) {
#ifdef TIES_SHARE_A_VALUE
                value = key == shared_keys[high] ? shared_values[high] : value;
#endif
                shared_keys[low] = shared_keys[high];
                shared_values[low] = shared_values[high];
                shared_valid[low] = shared_valid[high];
                shared_keys[high] = key;
                shared_values[high] = value;
                shared_valid[high] = origin;
            }
        }
    }

#ifndef NO_LAST_BARRIER
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
    for (uint i = t; i < slice_size; i += get_local_size(0)) {
#ifdef NEGATIVE_ZERO_LOST
        keys[key_base + i * key_stride] = shared_keys[i] + 0.0f;
#else
        keys[key_base + i * key_stride] = shared_keys[i];
#endif
        values[value_base + i * value_stride] = shared_values[i];
    }
}

// A plain radix pass that is right unless one of the macros below is defined.

#ifdef BYTE_COUNTER
typedef uchar Count;
#else
typedef int Count;
#endif

static inline int digit(int key, int mask, int shift)
{
#ifdef SIGNED_SHIFT
    return max((key & mask) >> shift, 0);
#else
    return (uint)(key & mask) >> shift;
#endif
}

kernel void radix_hist(global const int *src, global const int *src_v, global int *scan,
                       global int *local_scan, int mask, int shift, int num_el)
{
    local uchar digits[512];
    int b = get_group_id(0);
    int t = get_local_id(0);

    for (int i = t; i < 512; i += 64)
        digits[i] = 512 * b + i < num_el ? digit(src[512 * b + i], mask, shift) : 16;
#ifndef HIST_WITHOUT_BARRIER
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

    if (t < 16) {
        Count count = 0;
        for (int i = 0; i < 512; i++) {
            if (i % 8 == 0)
                local_scan[(16 * b + t) * 64 + i / 8] = count;
            count += digits[i] == t;
        }
        scan[16 * b + t] = count;
    }
}

kernel void radix_glob_scan(global int *scan, global int *bin_offsets, int num_blocks)
{
    int d = get_group_id(0);
    int total = 0;

#ifdef ONE_LEVEL_OF_SCAN
    num_blocks = min(num_blocks, 512);
#endif
    if (get_local_id(0) != 0)
        return;
    for (int b = 0; b < num_blocks; b++) {
        total += scan[16 * b + d];
        scan[16 * b + d] = total - scan[16 * b + d];
    }
    bin_offsets[d] = total;
}

kernel void excl_scan_bins(global int *bin_offsets)
{
    int total = 0;
    for (int d = 0; d < 16 && get_local_id(0) == 0; d++) {
        total += bin_offsets[d];
        bin_offsets[d] = total - bin_offsets[d];
    }
}

kernel void remap(global const int *src, global const int *src_v, global int *dst,
                  global int *dst_v, global const int *local_scan, global const int *scan,
                  global const int *bin_offsets, int mask, int shift, int num_el)
{
    int b = get_group_id(0);
    int t = get_local_id(0);
    int first = 512 * b + 8 * t;
    int end = min(first + 8, num_el);

    for (int i = first; i < end; i++) {
        int d = digit(src[i], mask, shift);
        int to = bin_offsets[d] + scan[16 * b + d] + local_scan[(16 * b + d) * 64 + t];
        for (int other = first; other < end; other++) {
#ifdef REMAP_BACKWARDS
            to += other > i && digit(src[other], mask, shift) == d;
#else
            to += other < i && digit(src[other], mask, shift) == d;
#endif
        }
        dst[to] = src[i];
        dst_v[to] = src_v[i];
    }
}

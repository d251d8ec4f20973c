// Histograms of the low four bits of n numbers, in the shapes that people write. `counts` starts as
// 0.

#define BINS 16
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define PARAMETERS global const uint *in, global uint *counts, uint n
#define EACH_ELEMENT(i) for (uint i = get_global_id(0); i < n; i += get_global_size(0))
#define SHARING(i, count) for (uint i = get_local_id(0); i < (count); i += get_local_size(0))

kernel void in_global(PARAMETERS)
{
    EACH_ELEMENT (i)
        atomic_inc(&counts[in[i] % BINS]);
}

kernel void in_local(PARAMETERS)
{
    local uint bins[BINS];
    SHARING (bin, BINS)
        bins[bin] = 0;
    SYNC();
    EACH_ELEMENT (i)
        atomic_inc(&bins[in[i] % BINS]);
    SYNC();
    SHARING (bin, BINS) {
        if (bins[bin])
            atomic_add(&counts[bin], bins[bin]);
    }
}

// Four copies of each bin spread the contention.
kernel void replicated(PARAMETERS)
{
    local uint bins[BINS][4];
    SHARING (k, 4 * BINS)
        bins[k / 4][k % 4] = 0;
    SYNC();
    EACH_ELEMENT (i)
        atomic_add(&bins[in[i] % BINS][get_local_id(0) % 4], 1);
    SYNC();
    SHARING (bin, BINS) {
        uint4 copies = vload4(0, bins[bin]);
        atomic_add(&counts[bin], copies.x + copies.y + copies.z + copies.w);
    }
}

kernel void compare_and_swap(PARAMETERS)
{
    EACH_ELEMENT (i) {
        uint guess = 0, seen;
        while ((seen = atomic_cmpxchg(&counts[in[i] % BINS], guess, guess + 1)) != guess)
            guess = seen;
    }
}

// How floats are added atomically without an instruction for it.
kernel void float_swap(PARAMETERS)
{
    local uint bins[BINS];
    SHARING (bin, BINS)
        bins[bin] = as_uint(0.0f);
    SYNC();
    EACH_ELEMENT (i) {
        uint guess, seen = 0;
        do {
            guess = seen;
            seen = atomic_cmpxchg(&bins[in[i] % BINS], guess, as_uint(as_float(guess) + 1));
        } while (seen != guess);
    }
    SYNC();
    SHARING (bin, BINS)
        atomic_add(&counts[bin], (uint)as_float(bins[bin]));
}

// Two bins share a word, and the group empties them after each tile.
kernel void packed(PARAMETERS)
{
    local uint pairs[BINS / 2];
    for (uint start = get_group_id(0) * get_local_size(0); start < n; start += get_global_size(0)) {
        uint i = start + get_local_id(0);
        SHARING (pair, BINS / 2)
            pairs[pair] = 0;
        SYNC();
        if (i < n)
            atomic_add(&pairs[in[i] % BINS / 2], in[i] % 2 ? 1 << 16 : 1);
        SYNC();
        SHARING (bin, BINS)
            atomic_add(&counts[bin], pairs[bin / 2] >> 16 * (bin % 2) & 0xffff);
        SYNC();
    }
}

// Each item counts in an array of its own.
kernel void in_private(PARAMETERS)
{
    local uint total;
    uint own[BINS] = {0};
    EACH_ELEMENT (i)
        own[in[i] % BINS]++;
    for (uint bin = 0; bin < BINS; bin++) {
        if (get_local_id(0) == 0)
            total = 0;
        SYNC();
        atomic_add(&total, own[bin]);
        SYNC();
        if (get_local_id(0) == 0)
            atomic_add(&counts[bin], total);
    }
}

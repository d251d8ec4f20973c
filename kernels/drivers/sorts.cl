// Sorts in the shapes that people write. Each group sorts one row of n keys of type T, with an item
// for each key and perhaps some to spare. `cells` has room for twice the group.

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define PARAMETERS global T *keys, uint n, local T *cells

void load(global const T *keys, uint n, local T *cells)
{
    if (get_local_id(0) < n)
        cells[get_local_id(0)] = keys[get_group_id(0) * n + get_local_id(0)];
    SYNC();
}

void store(global T *keys, uint n, local const T *cells)
{
    if (get_local_id(0) < n)
        keys[get_group_id(0) * n + get_local_id(0)] = cells[get_local_id(0)];
}

bool order(local T *cells, uint low, uint high)
{
    T a = cells[low], b = cells[high];
    if (a <= b)
        return false;
    cells[low] = b;
    cells[high] = a;
    return true;
}

// Each merge starts by mirroring, so that all comparisons go one way and no padding is needed.
kernel void bitonic(PARAMETERS)
{
    uint t = get_local_id(0);
    load(keys, n, cells);
    for (uint run = 1; run < n; run *= 2) {
        for (uint gap = run; gap > 0; gap /= 2) {
            uint other = gap == run ? t ^ (2 * run - 1) : t ^ gap;
            if (other > t && other < n)
                order(cells, t, other);
            SYNC();
        }
    }
    store(keys, n, cells);
}

kernel void odd_even_merge(PARAMETERS)
{
    int t = get_local_id(0);
    load(keys, n, cells);
    for (int run = 1; run < n; run <<= 1) {
        for (int gap = run; gap; gap >>= 1) {
            bool is_low = gap == run ? !(t & gap) : (t & gap) != 0;
            if (is_low && t + gap < n && t / (2 * run) == (t + gap) / (2 * run))
                order(cells, t, t + gap);
            SYNC();
        }
    }
    store(keys, n, cells);
}

// Neighbours swap until a round changes nothing.
kernel void transposition(PARAMETERS)
{
    local int changes;
    uint t = get_local_id(0);
    load(keys, n, cells);
    for (;;) {
        if (t == 0)
            changes = 0;
        for (uint parity = 0; parity < 2; parity++) {
            SYNC();
            if (t % 2 == parity && t + 1 < n && order(cells, t, t + 1))
                atomic_inc(&changes);
        }
        SYNC();
        if (changes == 0)
            break;
        SYNC();
    }
    store(keys, n, cells);
}

// In place: each key waits in a register while the others are counted.
kernel void ranks(PARAMETERS)
{
    uint t = get_local_id(0), rank = 0;
    load(keys, n, cells);
    T own = cells[min(t, n - 1)];
    for (uint i = 0; i < n; i++)
        rank += cells[i] < own || (cells[i] == own && i < t);
    SYNC();
    if (t < n)
        cells[rank] = own;
    SYNC();
    store(keys, n, cells);
}

// Each key finds its place in the neighbouring run by a binary search.
kernel void merges(PARAMETERS)
{
    uint t = get_local_id(0);
    load(keys, n, cells);
    for (uint run = 1; run < n; run *= 2) {
        T own = cells[min(t, n - 1)];
        uint first = min((t & -run) ^ run, n), low = first, high = min(first + run, n);
        while (low < high) {
            uint middle = (low + high) / 2;
            if (cells[middle] < own || (cells[middle] == own && middle < t))
                low = middle + 1;
            else
                high = middle;
        }
        SYNC();
        if (t < n)
            cells[(t & -(2 * run)) + (t & (run - 1)) + low - first] = own;
        SYNC();
    }
    store(keys, n, cells);
}

// A radix sort, a bit at a time, of whole numbers below 256.
kernel void splits(PARAMETERS)
{
    uint t = get_local_id(0), size = get_local_size(0);
    local T *zeros = cells + size;
    load(keys, n, cells);
    for (int bit = 0; bit < 8; bit++) {
        T own = t < n ? cells[t] : 255;
        bool is_zero = !((uint)own >> bit & 1);
        zeros[t] = is_zero;
        for (uint gap = 1; gap < size; gap *= 2) {
            SYNC();
            T before = t < gap ? 0 : zeros[t - gap];
            SYNC();
            zeros[t] += before;
        }
        SYNC();
        cells[(uint)(is_zero ? zeros[t] - 1 : zeros[size - 1] + t - zeros[t])] = own;
        SYNC();
    }
    store(keys, n, cells);
}

// Straight in global memory, between barriers that fence it.
kernel void in_global(PARAMETERS)
{
    uint t = get_local_id(0);
    global T *row = keys + get_group_id(0) * n;
    for (uint round = 0; round < n; round++) {
        if ((t + round) % 2 == 0 && t + 1 < n) {
            T a = row[t], b = row[t + 1];
            if (a > b) {
                row[t] = b;
                row[t + 1] = a;
            }
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

// Inclusive sums in the shapes that people write. Each group scans one row of n elements of type T.
// A row has no more elements than the group has items, unless a kernel says otherwise. `cells` has
// room for twice the group.

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define PARAMETERS global const T *in, global T *out, uint n, local T *cells
#define ROW (get_group_id(0) * n)

kernel void doubling(PARAMETERS)
{
    uint t = get_local_id(0);
    cells[t] = t < n ? in[ROW + t] : 0;
    for (uint gap = 1; gap < n; gap *= 2) {
        SYNC();
        T before = t >= gap ? cells[t - gap] : 0;
        SYNC();
        cells[t] += before;
    }
    if (t < n)
        out[ROW + t] = cells[t];
}

kernel void ping_pong(PARAMETERS)
{
    uint t = get_local_id(0);
    local T *from = cells, *to = cells + get_local_size(0);
    from[t] = t < n ? in[ROW + t] : 0;
    SYNC();
    for (uint gap = 1; gap < get_local_size(0); gap <<= 1) {
        if (t < gap)
            to[t] = from[t];
        else
            to[t] = from[t] + from[t - gap];
        SYNC();
        local T *was = from;
        from = to;
        to = was;
    }
    if (t < n)
        out[ROW + t] = from[t];
}

// Blelloch's exclusive scan of the next power of two, to which each item adds its own element.
kernel void two_sweeps(PARAMETERS)
{
    uint t = get_local_id(0), width = 1;
    while (width < n)
        width *= 2;
    for (uint i = t; i < width; i += get_local_size(0))
        cells[i] = i < n ? in[ROW + i] : 0;

    for (uint gap = 1; gap < width; gap *= 2) {
        uint right = 2 * gap * (t + 1) - 1;
        SYNC();
        if (right < width)
            cells[right] += cells[right - gap];
    }
    if (t == 0)
        cells[width - 1] = 0;
    for (uint gap = width / 2; gap > 0; gap /= 2) {
        uint right = 2 * gap * (t + 1) - 1;
        SYNC();
        if (right < width) {
            T left = cells[right - gap];
            cells[right - gap] = cells[right];
            cells[right] += left;
        }
    }
    SYNC();
    if (t < n)
        out[ROW + t] = cells[t] + in[ROW + t];
}

kernel void brent_kung(PARAMETERS)
{
    int t = get_local_id(0), gap = 1;
    if (t < n)
        cells[t] = in[ROW + t];
    SYNC();
    for (; gap < n; gap *= 2) {
        if (t < n && (t + 1) % (2 * gap) == 0)
            cells[t] += cells[t - gap];
        SYNC();
    }
    while (gap /= 2) {
        if (t + gap < n && (t + 1) % (2 * gap) == 0)
            cells[t + gap] += cells[t];
        SYNC();
    }
    if (t < n)
        out[ROW + t] = cells[t];
}

kernel void sklansky(PARAMETERS)
{
    size_t t = get_local_id(0);
    cells[t] = t < n ? in[ROW + t] : 0;
    size_t bit = 1;
    do {
        SYNC();
        if (t & bit)
            cells[t] += cells[(t & -bit) - 1];
        bit <<= 1;
    } while (bit < n);
    if (t < n)
        out[ROW + t] = cells[t];
}

// Exclusive. Zeros in front take the place of a test for the row's start.
T scan_group(T own, local T *cells)
{
    int size = get_local_size(0), at = get_local_id(0) + size;
    cells[at - size] = 0;
    cells[at] = own;
    SYNC();
    for (int gap = 1; gap < size; gap *= 2) {
        T before = cells[at - gap];
        SYNC();
        cells[at] += before;
        SYNC();
    }
    return cells[at - 1];
}

// For rows of any length: four elements to an item, and a carry from tile to tile.
kernel void carried(PARAMETERS)
{
    local T carry;
    uint t = get_local_id(0), size = get_local_size(0);
    T so_far = 0;

    for (uint start = 0; start < n; start += 4 * size) {
        uint first = start + 4 * t;
        T own[4], sum = 0;
        for (int k = 0; k < 4; k++)
            own[k] = sum += first + k < n ? in[ROW + first + k] : 0;
        T before = so_far + scan_group(sum, cells);
        for (int k = 0; k < 4 && first + k < n; k++)
            out[ROW + first + k] = before + own[k];
        if (t == size - 1)
            carry = before + sum;
        SYNC();
        so_far = carry;
    }
}

// For rows of any length: each item has a stretch, and one item scans their sums.
kernel void raking(PARAMETERS)
{
    uint t = get_local_id(0), size = get_local_size(0);
    uint stretch = (n + size - 1) / size, end = min(n, (t + 1) * stretch);
    T sum = 0;

    for (uint i = t * stretch; i < end; i++)
        sum += in[ROW + i];
    cells[t] = sum;
    SYNC();
    if (t == 0) {
        for (uint i = 1; i < size; i++)
            cells[i] += cells[i - 1];
    }
    SYNC();
    sum = t ? cells[t - 1] : 0;
    for (uint i = t * stretch; i < end; i++)
        out[ROW + i] = sum += in[ROW + i];
}

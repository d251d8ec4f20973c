// Reductions in the shapes that people write. Each group leaves one partial result. T is the type,
// FOLD(a, b) the operator and IDENTITY its identity. Unless it says so, a kernel takes any group
// size.

#define SUM(a, b) ((a) + (b))
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define PARAMETERS global const T *in, global T *partials, uint n, local T *cells

T fold_strided(global const T *in, uint n)
{
    T own = IDENTITY;
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        own = FOLD(own, in[i]);
    return own;
}

kernel void neighbours(PARAMETERS)
{
    cells[get_local_id(0)] = fold_strided(in, n);
    SYNC();
    for (uint gap = 1; gap < get_local_size(0); gap <<= 1) {
        if (get_local_id(0) % (2 * gap) == 0 && get_local_id(0) + gap < get_local_size(0))
            cells[get_local_id(0)] = FOLD(cells[get_local_id(0)], cells[get_local_id(0) + gap]);
        SYNC();
    }
    if (get_local_id(0) == 0)
        partials[get_group_id(0)] = cells[0];
}

// The upper part folds onto the lower, which has the odd element.
kernel void halves(PARAMETERS)
{
    uint t = get_local_id(0);
    cells[t] = fold_strided(in, n);
    for (uint live = get_local_size(0); live > 1; live = (live + 1) / 2) {
        SYNC();
        if (t < live / 2)
            cells[t] = FOLD(cells[t], cells[t + (live + 1) / 2]);
    }
    if (t == 0)
        partials[get_group_id(0)] = cells[0];
}

#define STEP(width)                                                                                \
    if (size > width) {                                                                            \
        if (t < width && t + width < size)                                                         \
            cells[t] = own = FOLD(own, cells[t + width]);                                          \
        SYNC();                                                                                    \
    }

// For up to 256 items.
kernel void unrolled(PARAMETERS)
{
    uint t = get_local_id(0), size = get_local_size(0);
    T own = cells[t] = fold_strided(in, n);
    SYNC();
    STEP(128) STEP(64) STEP(32) STEP(16) STEP(8) STEP(4) STEP(2) STEP(1);
    if (t == 0)
        partials[get_group_id(0)] = own;
}

// Eight items take a share each, and one takes their results.
kernel void leaders(PARAMETERS)
{
    int t = get_local_id(0), size = get_local_size(0);
    cells[t] = fold_strided(in, n);
    SYNC();
    if (t < 8) {
        for (int i = t + 8; i < size; i += 8)
            cells[t] = FOLD(cells[t], cells[i]);
    }
    SYNC();
    if (t > 0)
        return;
    T total = cells[0];
    for (int i = 1; i < min(size, 8); i++)
        total = FOLD(total, cells[i]);
    partials[get_group_id(0)] = total;
}

// Every item gets the result.
T fold_around(T own, local T *cells)
{
    uint t = get_local_id(0), size = get_local_size(0);
    for (uint gap = 1; gap < size; gap *= 2) {
        cells[t] = own;
        SYNC();
        uint other = (t ^ gap) & -gap;
        if (other < size)
            own = FOLD(own, cells[other]);
        SYNC();
    }
    return own;
}

kernel void butterfly(PARAMETERS)
{
    T total = fold_around(fold_strided(in, n), cells);
    if (get_local_id(0) == get_local_size(0) - 1)
        partials[get_group_id(0)] = total;
}

// A whole reduction for each tile, so that barriers stand in nested loops.
kernel void tiles(PARAMETERS)
{
    T total = IDENTITY;
    for (size_t start = get_group_id(0) * get_local_size(0); start < n;
         start += get_global_size(0)) {
        size_t i = start + get_local_id(0);
        T tile = fold_around(i < n ? in[i] : IDENTITY, cells);
        total = FOLD(total, tile);
    }
    if (get_local_id(0) == 0)
        partials[get_group_id(0)] = total;
}

// Two trees at once, as for a minimum with its maximum. Here they take the even and odd elements.
kernel void two_trees(PARAMETERS)
{
    local T odd_cells[256];
    T even = IDENTITY, odd = IDENTITY;
    for (uint i = 2 * get_global_id(0); i < n; i += 2 * get_global_size(0)) {
        even = FOLD(even, in[i]);
        odd = FOLD(odd, i + 1 < n ? in[i + 1] : IDENTITY);
    }
    cells[get_local_id(0)] = even;
    odd_cells[get_local_id(0)] = odd;
    SYNC();
    for (uint span = 2; span < 2 * get_local_size(0); span *= 2) {
        size_t other = get_local_id(0) + span / 2;
        if (other < get_local_size(0) && get_local_id(0) % span == 0) {
            cells[get_local_id(0)] = FOLD(cells[get_local_id(0)], cells[other]);
            odd_cells[get_local_id(0)] = FOLD(odd_cells[get_local_id(0)], odd_cells[other]);
        }
        SYNC();
    }
    if (get_local_id(0) == 0)
        partials[get_group_id(0)] = FOLD(cells[0], odd_cells[0]);
}

// Items take turns on one cell.
kernel void turns(PARAMETERS)
{
    T own = fold_strided(in, n);
    for (uint turn = 0; turn < get_local_size(0); turn++) {
        if (get_local_id(0) == turn)
            cells[0] = turn ? FOLD(cells[0], own) : own;
        SYNC();
    }
    if (get_local_id(0) == 0)
        partials[get_group_id(0)] = cells[0];
}

// As compiled from a language that checks each index, and leaves the kernel if one is bad.
kernel void checked(PARAMETERS)
{
    uint t = get_local_id(0), busy = min(n, (uint)get_local_size(0));
    cells[t] = IDENTITY;
    SYNC();
    if (t < busy) {
        if (t >= n)
            return;
        cells[t] = fold_strided(in, n);
    }
    SYNC();
    if (t == 0) {
        T total = IDENTITY;
        for (uint i = 0; i < get_local_size(0); i++)
            total = FOLD(total, cells[i]);
        partials[get_group_id(0)] = total;
    }
}

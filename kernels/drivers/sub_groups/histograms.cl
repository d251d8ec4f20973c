// Histograms of the low four bits.

#define HISTOGRAM_PARAMETERS global const uint *in, global uint *counts, uint n
#define BINS 16

uint own_bin(global const uint *in, uint n)
{
    uint i = get_group_id(0) * ITEMS + SEAT;
    return i < n ? in[i] % BINS : BINS;
}

// A sub-group goes round once for each bin that it has.
KERNEL until_all_done(HISTOGRAM_PARAMETERS)
{
    uint own = own_bin(in, n);
    while (sub_group_any(own < BINS)) {
        uint bin = sub_group_reduce_min(own), count = sub_group_reduce_add((uint)(own == bin));
        if (LANE == 0)
            atomic_add(&counts[bin], count);
        own = own == bin ? BINS : own;
    }
}

#if BALLOTS
KERNEL ballots(HISTOGRAM_PARAMETERS)
{
    uint own = own_bin(in, n);
    for (uint bin = 0; bin < BINS; bin++) {
        uint4 votes = popcount(sub_group_ballot(own == bin));
        if (LANE == 0)
            atomic_add(&counts[bin], votes.x + votes.y + votes.z + votes.w);
    }
}
#endif

// Sums by shuffles.

KERNEL shuffle_tree(SUM_PARAMETERS)
{
    T sum = sum_strided(in, n);
    for (uint gap = 1; gap < LANES; gap *= 2) {
        T other = sub_group_shuffle(sum, min(LANE + gap, LANES - 1));
        sum += LANE + gap < LANES ? other : 0;
    }
    finish_alone(sum, cells, partials);
}

// Only the lanes that still hold a part of the sum shuffle.
KERNEL live_lanes_shuffle(SUM_PARAMETERS)
{
    T sum = sum_strided(in, n);
    for (uint gap = 1; gap < LANES; gap *= 2) {
        if (LANE % gap == 0 && (LANE ^ gap) < LANES)
            sum += sub_group_shuffle_xor(sum, gap);
    }
    finish_alone(sum, cells, partials);
}

// The even and the odd lanes each pass their values on, in their own arm of a branch.
KERNEL both_arms_shuffle(SUM_PARAMETERS)
{
    T own = sum_strided(in, n);
    uint next = LANE + 2 < LANES ? LANE + 2 : LANE % 2;
    if (LANE % 2)
        own = sub_group_shuffle(own + 1, next) - 1;
    else
        own = -sub_group_shuffle(-own, next);
    finish_alone(sub_group_reduce_add(own), cells, partials);
}

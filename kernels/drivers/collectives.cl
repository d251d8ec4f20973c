// Calls one work-group or sub-group function, and works out with plain loops what it must give. A
// team is the items that call it together. Only the driver knows which those are, so `call` writes
// each item's team and lane down for `expect`.
//
// T is the type, FAMILY the start of the function's name, and FUNCTION_name the rest. FOLDING is
// the whole name of a fold, and OPERATOR its operator. With SOME, only some items call the
// function, and with ODD_TEAMS only those of every other team. PLACE_name says what code the call
// stands in.

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define JOIN(a, b) JOIN_NOW(a, b)
#define JOIN_NOW(a, b) a##b
#define NAMED(rest) JOIN(FAMILY, rest)

#define FOLD_add(a, b) ((a) + (b))
#define FOLD_mul(a, b) ((a) * (b))
#define FOLD_min min
#define FOLD_max max
#define FOLD_and(a, b) ((a) & (b))
#define FOLD_or(a, b) ((a) | (b))
#define FOLD_xor(a, b) ((a) ^ (b))
#define FOLD_logical_and(a, b) ((a) && (b))
#define FOLD_logical_or(a, b) ((a) || (b))
#define FOLD_logical_xor(a, b) (!(a) != !(b))

#define LOWEST_int INT_MIN
#define LOWEST_long LONG_MIN
#define LOWEST_uchar 0
#define LOWEST_uint 0
#define LOWEST_ulong 0
#define LOWEST_float -INFINITY
#define LOWEST_double -INFINITY
#define HIGHEST_int INT_MAX
#define HIGHEST_long LONG_MAX
#define HIGHEST_uchar UCHAR_MAX
#define HIGHEST_uint UINT_MAX
#define HIGHEST_ulong ULONG_MAX
#define HIGHEST_float INFINITY
#define HIGHEST_double INFINITY

#define IDENTITY_add 0
#define IDENTITY_mul 1
#define IDENTITY_min JOIN(HIGHEST_, T)
#define IDENTITY_max JOIN(LOWEST_, T)
#define IDENTITY_and -1
#define IDENTITY_or 0
#define IDENTITY_xor 0
#define IDENTITY_logical_and 1
#define IDENTITY_logical_or 0
#define IDENTITY_logical_xor 0

// Each function has a CALL on the item's value x. Its result folds VALUE(y) over those items of the
// team, with value y and lane `other`, for which TAKES holds. Where it takes none, the result
// is the operator's IDENTITY. Where it is not DEFINED, it counts as 0.
#define IS_ODD(x) ((int)(x)&1)
#define BALLOT sub_group_ballot(IS_ODD(x))
#define COUNT_OF(mask) sub_group_ballot_bit_count(mask &sub_group_ballot(1))

#if defined(FUNCTION_reduce)
#define CALL FOLDING(x)
#elif defined(FUNCTION_scan_inclusive)
#define CALL FOLDING(x)
#define TAKES other <= lane
#elif defined(FUNCTION_scan_exclusive)
#define CALL FOLDING(x)
#define TAKES other < lane
#elif defined(FUNCTION_clustered_reduce)
#define CALL FOLDING(x, 2)
#define TAKES other / 2 == lane / 2
#define DEFINED (lane | 1) < size

#elif defined(FUNCTION_all)
#define CALL NAMED(_all)(x != 7) != 0
#define VALUE(y) y != 7
#define FOLD FOLD_and
#elif defined(FUNCTION_any)
#define CALL NAMED(_any)(x == 7) != 0
#define VALUE(y) y == 7
#define FOLD FOLD_or
#elif defined(FUNCTION_all_equal)
#define CALL NAMED(_all_equal)((int)(x == 7)) != 0
#define VALUE(y) (y == 7) == (x == 7)
#define FOLD FOLD_and
#elif defined(FUNCTION_elect)
#define CALL sub_group_elect() != 0
#define VALUE(y) other >= lane
#define FOLD FOLD_and

#elif defined(FUNCTION_broadcast)
#define CALL NAMED(_broadcast)(x, (size - 1) / 3 * 3)
#define TAKES other == (size - 1) / 3 * 3
#elif defined(FUNCTION_broadcast_first)
#define CALL sub_group_broadcast_first(x)
#define TAKES other == 0
#elif defined(FUNCTION_broadcast_2d)
#define CALL work_group_broadcast(x, get_local_size(0) - 1, get_local_size(1) - 1)
#define TAKES other == size - 1
#elif defined(FUNCTION_broadcast_3d)
#define CALL work_group_broadcast(x, get_local_size(0) - 1, get_local_size(1) - 1, 0)
#define TAKES other == size - 1
#elif defined(FUNCTION_shuffle)
#define SOURCE (SOME ? (size - 1 - lane) / 3 * 3 : size - 1 - lane)
#define CALL NAMED(_shuffle)(x, SOURCE)
#define TAKES other == SOURCE
#elif defined(FUNCTION_shuffle_xor)
#define CALL NAMED(_shuffle_xor)(x, 1)
#define TAKES other == (lane ^ 1)
#define DEFINED (lane ^ 1) < size
#elif defined(FUNCTION_shuffle_up)
#define CALL sub_group_shuffle_up(x, 2)
#define TAKES other + 2 == lane
#define DEFINED lane >= 2
#elif defined(FUNCTION_shuffle_down)
#define CALL sub_group_shuffle_down(x, 2)
#define TAKES other == lane + 2
#define DEFINED lane + 2 < size
#elif defined(FUNCTION_rotate)
#define CALL sub_group_rotate(x, 1)
#define TAKES other == lane + 1
#define DEFINED lane + 1 < size
#elif defined(FUNCTION_clustered_rotate)
#define CALL sub_group_clustered_rotate(x, 1, 2)
#define TAKES other == (lane ^ 1)
#define DEFINED (lane ^ 1) < size
#elif defined(FUNCTION_barrier)
#define CALL pass_on(x, cells, lane, size)
#define TAKES other == (lane + 1) % size

#elif defined(FUNCTION_ballot_bit_count)
#define CALL sub_group_ballot_bit_count(BALLOT)
#define VALUE IS_ODD
#elif defined(FUNCTION_ballot_inclusive_scan)
#define CALL sub_group_ballot_inclusive_scan(BALLOT)
#define VALUE(y) IS_ODD(y) && other <= lane
#elif defined(FUNCTION_ballot_exclusive_scan)
#define CALL sub_group_ballot_exclusive_scan(BALLOT)
#define VALUE(y) IS_ODD(y) && other < lane
#elif defined(FUNCTION_ballot_bit_extract)
#define CALL sub_group_ballot_bit_extract(BALLOT, lane / 2) != 0
#define VALUE(y) IS_ODD(y) && other == lane / 2
#elif defined(FUNCTION_inverse_ballot)
#define CALL sub_group_inverse_ballot(BALLOT) != 0
#define VALUE(y) IS_ODD(y) && other == lane
#elif defined(FUNCTION_ballot_find_lsb)
#define CALL sub_group_ballot_find_lsb(BALLOT | get_sub_group_eq_mask())
#define VALUE(y) IS_ODD(y) ? min(other, lane) : lane
#define FOLD FOLD_min
#elif defined(FUNCTION_ballot_find_msb)
#define CALL sub_group_ballot_find_msb(BALLOT | get_sub_group_eq_mask())
#define VALUE(y) IS_ODD(y) ? max(other, lane) : lane
#define FOLD FOLD_max
#elif defined(FUNCTION_masks)
#define CALL                                                                                       \
    COUNT_OF(get_sub_group_lt_mask()) + 3 * COUNT_OF(get_sub_group_le_mask()) +                    \
        9 * COUNT_OF(get_sub_group_gt_mask()) + 27 * COUNT_OF(get_sub_group_ge_mask())
#define VALUE(y) (other < lane) + 3 * (other <= lane) + 9 * (other > lane) + 27 * (other >= lane)

#elif defined(FUNCTION_size)
#define CALL size <= get_max_sub_group_size() ? size : 0
#define VALUE(y) 1
#elif defined(FUNCTION_lane)
#define CALL lane
#define VALUE(y) other < lane
#elif defined(FUNCTION_count)
#define CALL get_num_sub_groups()
#define VALUE(y) last_team + 1
#define FOLD FOLD_max
#elif defined(FUNCTION_enqueued_count)
#define CALL get_enqueued_num_sub_groups()
#define VALUE(y) last_team + 1
#define FOLD FOLD_max
#endif

#ifndef FOLD
#define FOLD OPERATOR
#endif
#ifndef VALUE
#define VALUE(y) y
#endif
#ifndef TAKES
#define TAKES true
#endif
#ifndef DEFINED
#define DEFINED true
#endif

// A logical fold takes any number for true, and may give any.
#if IS_LOGICAL
#define INPUT(i) (T)(in[i] % 5 != 0)
#define RESULT(x) (T)((x) != 0)
#else
#define INPUT(i) in[i]
#define RESULT(x) (T)(x)
#endif

#define TAKES_PART(team, lane) ((!ODD_TEAMS || (team) % 2) && (!SOME || (lane) % 3 != 1))
#define ITEM (get_local_id(0) + get_local_size(0) * get_local_id(1))
#define ITEMS (get_local_size(0) * get_local_size(1))

#if OF_GROUP
#define TEAM 0
#define TEAM_START 0
#define LANE get_local_linear_id()
#define SIZE ITEMS
#else
#define TEAM get_sub_group_id()
#define TEAM_START (TEAM * get_max_sub_group_size())
#define LANE get_sub_group_local_id()
#define SIZE get_sub_group_size()
#endif

#ifdef FUNCTION_barrier
T pass_on(T x, local T *cells, uint lane, uint size)
{
    local T *own = cells + TEAM_START;
    own[lane] = x;
    NAMED(_barrier)(CLK_LOCAL_MEM_FENCE);
    x = own[(lane + 1) % size];
    NAMED(_barrier)(CLK_LOCAL_MEM_FENCE);
    return x;
}
#endif

#if WIDTH
__attribute__((intel_reqd_sub_group_size(WIDTH)))
#endif
kernel void
call(global const T *in, global T *got, global uint2 *seats, local T *cells, uint turns, uint n)
{
    uint i = get_group_id(0) * ITEMS + ITEM, lane = LANE, size = SIZE;
    T x = INPUT(i), result = 0;

    seats[i] = (uint2)(TEAM, lane);
#if defined(PLACE_loop)
    for (uint turn = 0; turn < turns; turn++)
#elif defined(PLACE_branch)
    if (ITEM < n)
#endif
    {
        if (TAKES_PART(TEAM, lane))
            result = RESULT(CALL);
#ifndef PLACE_plain
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
    got[i] = DEFINED ? result : 0;
}

kernel void expect(global const T *in, global T *wanted, global const uint2 *seats, uint n)
{
    uint i = get_global_id(0), first = i / n * n, lane = seats[i].y, size = 0, last_team = 0;
    T x = INPUT(i), result = IDENTITY;
    bool has_result = false;

    for (uint k = first; k < first + n; k++) {
        size += seats[k].x == seats[i].x;
        last_team = max(last_team, seats[k].x);
    }
    for (uint k = first; k < first + n; k++) {
        uint other = seats[k].y;
        T y = INPUT(k), value = VALUE(y);
        if (seats[k].x == seats[i].x && TAKES_PART(seats[k].x, other) && (TAKES)) {
            result = has_result ? FOLD(result, value) : value;
            has_result = true;
        }
    }
    wanted[i] = TAKES_PART(seats[i].x, lane) && (DEFINED) ? RESULT(result) : 0;
}

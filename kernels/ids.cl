// Put before a program to change which work-item has which ids. Every function that tells an item
// its place goes through here, so the ids stay consistent with each other.
//
// CLVET_PERMUTE(i, n) permutes local ids and group ids in each dimension (--shake).
// CLVET_PERMUTE_LOCAL(i, n) takes its place for the local ids, if it is defined.
//
// CLVET_X, CLVET_Y and CLVET_Z give the shape of a group that is launched as one row, and
// CLVET_OFFSET_X and so on the global offset that the launch then leaves out. Oclgrind needs that:
// it finds an item's group by dividing its linear global id, offset and all, by the group's size.

#ifndef CLVET_PERMUTE
#define CLVET_PERMUTE(i, n) (i)
#endif
#ifndef CLVET_PERMUTE_LOCAL
#define CLVET_PERMUTE_LOCAL CLVET_PERMUTE
#endif

#ifdef CLVET_X
#define CLVET_LOCAL_SIZE(d) ((d) == 0 ? CLVET_X : (d) == 1 ? CLVET_Y : (d) == 2 ? CLVET_Z : 1)
#define CLVET_BELOW(d) ((d) == 0 ? 1 : (d) == 1 ? CLVET_X : CLVET_X * CLVET_Y)
#define CLVET_LOCAL_ID(d) (get_local_id(0) / CLVET_BELOW(d) % CLVET_LOCAL_SIZE(d))
#define CLVET_OFFSET(d)                                                                            \
    ((d) == 0 ? CLVET_OFFSET_X : (d) == 1 ? CLVET_OFFSET_Y : (d) == 2 ? CLVET_OFFSET_Z : 0)
#pragma clang diagnostic ignored "-Wignored-attributes"
#define reqd_work_group_size work_group_size_hint
#define __reqd_work_group_size__ work_group_size_hint
#else
#define CLVET_LOCAL_SIZE(d) get_local_size(d)
#define CLVET_LOCAL_ID(d) get_local_id(d)
#define CLVET_OFFSET(d) get_global_offset(d)
#endif

// The parameter's name is one that no build option defines.
#define CLVET_ID(name, value)                                                                      \
    size_t clvet_##name(uint clvet_d)                                                              \
    {                                                                                              \
        return value;                                                                              \
    }

CLVET_ID(local_size, CLVET_LOCAL_SIZE(clvet_d))
CLVET_ID(local_id, CLVET_PERMUTE_LOCAL(CLVET_LOCAL_ID(clvet_d), CLVET_LOCAL_SIZE(clvet_d)))
CLVET_ID(group_id, CLVET_PERMUTE(get_group_id(clvet_d), get_num_groups(clvet_d)))
CLVET_ID(global_size, get_num_groups(clvet_d) * clvet_local_size(clvet_d))
CLVET_ID(global_offset, CLVET_OFFSET(clvet_d))
CLVET_ID(from_offset, clvet_group_id(clvet_d) * clvet_local_size(clvet_d) + clvet_local_id(clvet_d))
CLVET_ID(global_id, clvet_global_offset(clvet_d) + clvet_from_offset(clvet_d))

#undef get_local_size
#undef get_local_id
#undef get_group_id
#undef get_global_size
#undef get_global_offset
#undef get_global_id
#define get_local_size clvet_local_size
#define get_local_id clvet_local_id
#define get_group_id clvet_group_id
#define get_global_size clvet_global_size
#define get_global_offset clvet_global_offset
#define get_global_id clvet_global_id

#if __OPENCL_C_VERSION__ >= 200
#define CLVET_LINEAR(id, size) (id(0) + size(0) * (id(1) + size(1) * id(2)))

size_t clvet_local_linear_id(void)
{
    return CLVET_LINEAR(clvet_local_id, clvet_local_size);
}

size_t clvet_global_linear_id(void)
{
    return CLVET_LINEAR(clvet_from_offset, clvet_global_size);
}

#undef get_enqueued_local_size
#undef get_local_linear_id
#undef get_global_linear_id
#define get_enqueued_local_size clvet_local_size
#define get_local_linear_id clvet_local_linear_id
#define get_global_linear_id clvet_global_linear_id
#endif

// A fill that is right unless one of the macros below is defined.

typedef struct {
    uint sizes[1];
    uint strides[1];
    uint offset;
    int dims;
} TensorInfoCl;

#ifdef ONE_GROUP_SIZE
__attribute__((reqd_work_group_size(32, 1, 1)))
#endif
kernel void
fillSliceWithIndex(global TensorInfoCl *info, global float *data, uint slices, uint slice_size,
                   uint slice_stride)
{
#ifdef SHORT_SLICE_NUMBER
    ushort slice;
#else
    uint slice;
#endif
    slice = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +
            get_group_id(0);
#ifndef SPARE_GROUPS_WORK
    if (slice >= slices)
        return;
#endif

    uint at = slice % info->sizes[0] * info->strides[0];
#ifndef OFFSET_IGNORED
    at += info->offset;
#endif
#ifdef ONE_TOO_MANY
    slice_size++;
#endif
    for (uint i = get_local_id(0); i < slice_size; i += get_local_size(0))
        data[at + i * slice_stride] = i + 1;

#ifdef WILD_STORE
    if (slice_size == 13)
        data[(ulong)slice_size << 40] = 0;
#endif
#ifdef ENDLESS_LOOP
    volatile global float *first = data + at;
    while (slice_size == 13 && get_local_id(0) == 0 && *first > 0)
        *first = 1;
#endif
}

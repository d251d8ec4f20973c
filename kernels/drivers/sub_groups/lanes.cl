// What the files in this folder share. They hold kernels as people write them with sub-groups. Each
// is right at any width, and for any way in which a driver deals work-items out to sub-groups.
// WIDTH asks for a width, unless it is 0.

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#if WIDTH
#define KERNEL __attribute__((intel_reqd_sub_group_size(WIDTH))) kernel void
#else
#define KERNEL kernel void
#endif

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define LANE get_sub_group_local_id()
#define LANES get_sub_group_size()
#define SUB_GROUP get_sub_group_id()
#define SUB_GROUPS get_num_sub_groups()
#define ITEMS (uint)(get_local_size(0) * get_local_size(1))
// Counts the work-items of a group in the order of their sub-groups and lanes.
#define SEAT (SUB_GROUP * get_max_sub_group_size() + LANE)

#include "worker/features.h"

#include <glib.h>

#define SUB_GROUPS "cl_khr_subgroups or __opencl_c_subgroups or cl_intel_subgroups"

const char *feature_missed(const DeviceInfo *device, const char *message, const char *line)
{
    /* The first row whose pattern is in the message applies. */
    static const char *const rows[][2] = {
        {"\\bintel_sub_group_", "cl_intel_subgroups"},
        {"\\bsub_group_shuffle_(up|down)", "cl_khr_subgroup_shuffle_relative"},
        {"\\bsub_group_shuffle", "cl_khr_subgroup_shuffle"},
        {"\\bsub_group_(inverse_)?ballot", "cl_khr_subgroup_ballot"},
        {"sub_group_(reduce|scan|broadcast|barrier|any|all|size|id|local_id)|get_num_sub_groups",
         SUB_GROUPS},
        {"work_group_(reduce|scan|broadcast|any|all)",
         "__opencl_c_work_group_collective_functions"},
        {"cl_khr_fp16|'(\\w+ )*half\\d*'|convert_half|_imageh", "cl_khr_fp16"},
        {"cl_khr_fp64", "cl_khr_fp64"},
        {"__opencl_c_images|(read|write)_image", "__opencl_c_images"},
    };
    /* These messages leave the name to the line. */
    bool is_vague = line && g_regex_match_simple("ambiguous|no matching function", message, 0, 0);

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (g_regex_match_simple(rows[i][0], message, G_REGEX_RAW, 0) ||
            (is_vague && g_regex_match_simple(rows[i][0], line, G_REGEX_RAW, 0)))
            return device_has_any(device, rows[i][1]) ? NULL : rows[i][1];
    }
    return NULL;
}

char *feature_describe_lack(const char *feature)
{
    cl_device_id devices[MAX_DEVICES];
    g_autofree DeviceInfo *other = g_new(DeviceInfo, 1);

    for (size_t i = 0, count = device_list(devices); i < count; i++) {
        device_describe(devices[i], i, other);
        if (device_has_any(other, feature))
            return g_strdup_printf("the device lacks %s; --device %zu (%s) has it", feature, i,
                                   other->name);
    }
    bool is_common = g_regex_match_simple("fp16|fp64|sub_?group|work_group|images", feature, 0, 0);
    return g_strconcat("the device lacks ", feature,
                       is_common ? "; Intel's CPU runtime has it" : "", NULL);
}

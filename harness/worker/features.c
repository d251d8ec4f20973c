#include "worker/features.h"

#include "program/builtins.h"
#include "program/tokens.h"

#include <glib.h>

static const char *missed_by_builtins(const DeviceInfo *device, const char *text)
{
    /* A compiler puts the names of which it speaks in quotes. */
    g_autofree char *unquoted = g_strdelimit(g_strdup(text), "'", ' ');
    g_autoptr(Tokens) tokens = tokens_read(unquoted);

    for (int i = 0; i < tokens->count; i++) {
        const char *extension = builtin_named(token_at(tokens, i)->text)->extension;
        if (extension && !device_has_any(device, extension))
            return extension;
    }
    return NULL;
}

const char *feature_missed(const DeviceInfo *device, const char *message, const char *line)
{
    /* How a driver's compiler speaks of the types that it lacks. */
    static const char *const rows[][2] = {
        {"cl_khr_fp16|'(\\w+ )*half\\d*'", "cl_khr_fp16"},
        {"cl_khr_fp64", "cl_khr_fp64"},
        {"__opencl_c_images", "__opencl_c_images"},
        {"cl_khr_3d_image_writes", "cl_khr_3d_image_writes"},
        {"'atomic_u?long'|'atom_\\w+' is ambiguous", "cl_khr_int64_base_atomics"},
        {"'memory_order_seq_cst'|(function|identifier) "
         "'atomic_(load|store|exchange|fetch_[a-z]+|\\w+_(weak|strong))'",
         "__opencl_c_atomic_order_seq_cst"},
        {"'memory_scope_all_(svm_)?devices'", "__opencl_c_atomic_scope_all_devices"},
        {"'memory_scope_sub_group'", "cl_khr_subgroups or __opencl_c_subgroups"},
        {"'(__)?generic'|'to_(global|local|private)'", "__opencl_c_generic_address_space"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (g_regex_match_simple(rows[i][0], message, G_REGEX_RAW, 0) &&
            !device_has_any(device, rows[i][1]))
            return rows[i][1];
    }
    /* These messages leave the name to the line. */
    bool is_vague = line && g_regex_match_simple("ambiguous|no matching function", message, 0, 0);
    const char *missed = missed_by_builtins(device, message);
    return !missed && is_vague ? missed_by_builtins(device, line) : missed;
}

char *feature_describe_lack(const DeviceInfo *device, const char *feature)
{
    cl_device_id devices[MAX_DEVICES];
    g_autofree DeviceInfo *other = g_new(DeviceInfo, 1);

    if (*device->gpu)
        return g_strdup_printf("%s lacks %s", device->gpu, feature);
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

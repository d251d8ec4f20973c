#include "supervisor/gpu_draft.h"

#include "supervisor/devices.h"
#include "supervisor/gpus.h"
#include "support/error.h"

#include <inttypes.h>

/* Those by which kernels tell vendors apart. Each is a number where it is defined. */
static const char *const vendor_macros[] = {
    "__NV_CL_C_VERSION", "__NVPTX__", "__PTX__", "__AMD__", "__AMDGCN__", "__AMDGPU__", "__GPU__",
};

/* OpenCL C 2.0 requires these, so a device of that version does not list them. */
static const char *const required_by_2_0[] = {
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_read_write_images",
};

/* "NVIDIA H100 (PCIe)" becomes "nvidia-h100-pcie". */
static char *short_name(const DeviceInfo *device)
{
    const gsize most = 48;
    GString *name = g_string_new(NULL);

    for (const char *at = device->name; *at && name->len < most; at++) {
        if (!g_ascii_isalnum(*at))
            continue;
        if (name->len && !g_ascii_isalnum(at[-1]))
            g_string_append_c(name, '-');
        g_string_append_c(name, g_ascii_tolower(*at));
    }
    return g_string_free(name->len ? name : g_string_append(name, "unnamed"), FALSE);
}

static void append_limits(GString *text, const uint64_t *limits)
{
    g_string_append_printf(text, "max-group-size: %" PRIu64 "\n",
                           MIN(limits[LIMIT_GROUP_SIZE], GPU_MOST_GROUP_SIZE));
    g_string_append_printf(text, "max-group-sides: [%" PRIu64 ", %" PRIu64 ", %" PRIu64 "]\n",
                           limits[LIMIT_GROUP_X], limits[LIMIT_GROUP_Y], limits[LIMIT_GROUP_Z]);
    g_string_append_printf(text, "local-memory: %" PRIu64 "\n", limits[LIMIT_LOCAL_MEMORY]);
    g_string_append_printf(text, "constant-memory: %" PRIu64 "\n", limits[LIMIT_CONSTANT_MEMORY]);
    g_string_append_printf(text, "alignment: %" PRIu64 "\n",
                           MIN(limits[LIMIT_ALIGNMENT], GPU_MOST_ALIGNMENT));
    g_string_append_printf(text, "flushes-denormals: %s\n",
                           limits[LIMIT_DENORMALS] ? "false" : "true");
}

static void append_sub_group_sizes(GString *text, uint64_t sizes)
{
    g_autofree char *list = NULL;

    for (unsigned size = 1; size <= GPU_MOST_SUB_GROUP_SIZE; size *= 2) {
        if (sizes & size)
            text_append(&list, "%s%u", list ? ", " : "", size);
    }
    if (list)
        g_string_append_printf(text, "sub-group-sizes: [%s]\n", list);
    else
        g_string_append(text, "# The driver does not give its sub-group-sizes.\n");
}

static void append_extensions(GString *text, const DeviceInfo *device)
{
    g_autofree char *all = g_strjoin(" ", device->extensions, device->features, NULL);
    g_auto(GStrv) names = g_strsplit(all, " ", -1);

    g_string_append(text, "extensions:\n");
    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, "cl_") || g_str_has_prefix(*name, "__opencl_c_") ||
            g_str_equal(*name, FEATURE_UNEVEN_GROUPS))
            g_string_append_printf(text, "  - %s\n", *name);
    }
    for (size_t i = 0; device->languages[LANGUAGE_2_0] && i < G_N_ELEMENTS(required_by_2_0); i++) {
        if (!device_has_extension(device, required_by_2_0[i]))
            g_string_append_printf(text, "  - %s\n", required_by_2_0[i]);
    }
}

/* Each macro that is defined gives the program a kernel, whose name ends with the value. NVIDIA
 * fails to describe the arguments of a kernel that has none. */
static json_t *probe_macros(const DeviceInfo *device)
{
    g_autoptr(Workers) workers = workers_new(&(WorkerSettings){.device = device->index});
    g_autoptr(GString) source = g_string_new("#define PASTE(a, b) a##b\n"
                                             "#define JOIN(a, b) PASTE(a, b)\n"
                                             "kernel void probe(int unused) {}\n");

    for (size_t i = 0; i < G_N_ELEMENTS(vendor_macros); i++)
        g_string_append_printf(
            source, "#ifdef %s\nkernel void JOIN(macro%zu_, %s)(int unused) {}\n#endif\n",
            vendor_macros[i], i, vendor_macros[i]);
    return device_kernels(workers, &(EngineSetup){.engine = &engine_plain}, source->str, "");
}

static void append_macros(GString *text, json_t *kernels)
{
    g_autofree char *list = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(vendor_macros); i++) {
        g_autofree char *start = g_strdup_printf("macro%zu_", i);
        for (void *at = json_object_iter(kernels); at; at = json_object_iter_next(kernels, at)) {
            const char *name = json_object_iter_key(at);
            if (g_str_has_prefix(name, start))
                text_append(&list, "%s%s=%s", list ? ", " : "", vendor_macros[i],
                            name + strlen(start));
        }
    }
    if (list)
        g_string_append_printf(text, "macros: [%s]\n", list);
}

char *gpu_draft(const DeviceInfo *device, GError **error)
{
    g_autoptr(json_t) kernels = probe_macros(device);
    if (!kernels) {
        fail(error, "%s does not build the program that asks for its macros", device->name);
        return NULL;
    }
    g_autofree char *name = short_name(device);
    g_autofree char *origin = g_strdup_printf("%s, with driver %s", device->name, device->driver);
    GString *text = g_string_new(NULL);

    g_string_append_printf(text, "# %s.\ngpu: %s\n",
                           g_strdelimit(make_printable(origin), "\n", ' '), name);
    append_limits(text, device->limits);
    append_sub_group_sizes(text, device->limits[LIMIT_SUB_GROUP_SIZES]);
    append_macros(text, kernels);
    append_extensions(text, device);
    return g_string_free(text, FALSE);
}

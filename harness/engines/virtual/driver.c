#include "engines/virtual/driver.h"

#include "engines/virtual/findings.h"
#include "support/error.h"
#include "support/folders.h"

#include <inttypes.h>

#define DRIVER "libclvet_virtual.so"

static void set_limit(GStrv *environment, const char *name, uint64_t limit)
{
    g_autofree char *text = g_strdup_printf("%" PRIu64, limit);
    if (limit)
        *environment = g_environ_setenv(*environment, name, text, TRUE);
}

static void set_list(GStrv *environment, const char *name, GStrv items)
{
    g_autofree char *text = g_strjoinv("\n", items);
    *environment = g_environ_setenv(*environment, name, text, TRUE);
}

static void pose_as(const Gpu *gpu, GStrv *environment)
{
    g_autofree char *sides =
        g_strdup_printf("%" PRIu64 " %" PRIu64 " %" PRIu64, gpu->group_sides[0],
                        gpu->group_sides[1], gpu->group_sides[2]);

    *environment = g_environ_setenv(*environment, VIRTUAL_POSES_AS, gpu->name, TRUE);
    *environment = g_environ_setenv(*environment, VIRTUAL_GROUP_SIDES, sides, TRUE);
    set_limit(environment, VIRTUAL_GROUP_SIZE, gpu->group_size);
    set_limit(environment, VIRTUAL_LOCAL_MEMORY, gpu->local_memory);
    set_limit(environment, VIRTUAL_CONSTANT_MEMORY, gpu->constant_memory);
    set_limit(environment, VIRTUAL_ALIGNMENT, gpu->alignment);
    set_limit(environment, VIRTUAL_SUB_GROUP_SIZES, gpu->sub_group_sizes);
    set_limit(environment, VIRTUAL_FLUSHES_DENORMALS, gpu->flushes_denormals);
    set_list(environment, VIRTUAL_EXTENSIONS, gpu->extensions);
    set_list(environment, VIRTUAL_MACROS, gpu->macros);
}

/* libclvet chooses its path by these. */
static void stand_in_for(const DeviceInfo *device, GStrv *environment)
{
    set_limit(environment, VIRTUAL_COMPUTE_UNITS, device->limits[LIMIT_COMPUTE_UNITS]);
    set_limit(environment, VIRTUAL_ONLY_CPU, device->type == DEVICE_CPU);
    set_limit(environment, VIRTUAL_AS_NVIDIA, device->family == FAMILY_NVIDIA);
}

bool virtual_driver_select(const EngineSetup *setup, GStrv *environment, GError **error)
{
    g_autofree char *folder = folder_beside_program(CLVET_MODULES_FROM_BINDIR, ".", DRIVER);
    if (!folder)
        return fail(error, "this copy of clvet lacks " DRIVER ", which is the virtual GPU; put "
                           "that beside the program, or use --engine native");

    /* The user's own settings and layers could change a verdict. */
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, "CLVET_VIRTUAL_") || g_str_equal(*name, "OPENCL_LAYERS"))
            *environment = g_environ_unsetenv(*environment, *name);
    }
    if (setup->gpu)
        pose_as(setup->gpu, environment);
    else
        set_limit(environment, VIRTUAL_ALSO_CPU, !setup->has_one_type);
    if (setup->stands_in_for)
        stand_in_for(setup->stands_in_for, environment);
    set_limit(environment, VIRTUAL_GROUP_SIZE, setup->group_size);
    set_limit(environment, VIRTUAL_LOCAL_MEMORY, setup->local_memory);

    /* ocl-icd takes a library in the first variable. Khronos' loader and CUDA's take it in the
     * second, and find no other driver in the first, since that is no folder. */
    g_autofree char *driver = g_build_filename(folder, DRIVER, NULL);
    *environment = g_environ_setenv(*environment, "OCL_ICD_VENDORS", driver, TRUE);
    *environment = g_environ_setenv(*environment, "OCL_ICD_FILENAMES", driver, TRUE);
    return true;
}

const VirtualFunctions *virtual_driver_functions(void)
{
    cl_platform_id platforms[32];
    cl_uint count = 0;

    if (clGetPlatformIDs(G_N_ELEMENTS(platforms), platforms, &count) != CL_SUCCESS)
        return NULL;
    for (cl_uint i = 0; i < MIN(count, G_N_ELEMENTS(platforms)); i++) {
        /* A driver for OpenCL 1.1 would not even bear the question. */
        char name[VIRTUAL_TEXT] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
        if (!g_str_has_prefix(name, VIRTUAL_PLATFORM_NAME))
            continue;

        VirtualEntry entry = NULL;
        *(void **)&entry = clGetExtensionFunctionAddressForPlatform(platforms[i], VIRTUAL_ENTRY);
        if (entry)
            return entry();
    }
    return NULL;
}

bool virtual_driver_ran_to_end(G_GNUC_UNUSED void *state, G_GNUC_UNUSED const Files *files,
                               Outcome *outcome)
{
    static const VirtualFunctions *driver;
    static bool has_looked;
    bool ran_to_end = true;

    if (!has_looked)
        driver = virtual_driver_functions();
    has_looked = true;
    for (VirtualFinding found; driver && driver->take_finding(&found);) {
        if (!ran_to_end || !virtual_fault_stops(found.fault))
            continue;
        ran_to_end = false;
        if (found.fault == FAULT_UNSUPPORTED)
            outcome_stop(outcome, GAP_ERROR,
                         "the virtual GPU gave up the launch of %s: it lacks %s", found.kernel,
                         found.what);
        else
            outcome_stop(outcome, GAP_ERROR,
                         "the virtual GPU gave up the launch of %s (%s); an audit shows where",
                         found.kernel, rule_table[virtual_finding_rule(&found)].id);
    }
    return ran_to_end;
}

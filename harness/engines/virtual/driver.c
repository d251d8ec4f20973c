#include "engines/virtual/driver.h"

#include "support/error.h"
#include "support/folders.h"
#include "virtual/extension.h"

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
        set_limit(environment, VIRTUAL_ALSO_CPU, true);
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

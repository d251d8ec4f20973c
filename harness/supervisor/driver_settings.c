#include "supervisor/driver_settings.h"
#include "support/specialization.h"

#include <stdlib.h>

/* Each is a pattern for a platform's name, and one for the start of its driver's variables. */
static const char *const drivers[][2] = {
    {"Portable Computing", "POCL_"},
    {"rusticl|Clover", "RUSTICL_|CLOVER_|LP_|GALLIVM_|GALLIUM_|NIR_|ACO_|AMD_DEBUG|INTEL_DEBUG"},
    {"Intel", "CL_CONFIG_|IGC_|NEO|Override|Enable"},
    {"NVIDIA", "CUDA_(LAUNCH|FORCE|DISABLE|MODULE|DEVICE_MAX|SCALE)|__NV_|__CL_"},
    {"AMD", "AMD_OCL_|GPU_|HSA_|OCL_SET_"},
    {"", "OPENCL_LAYERS|CLI_"},
};

/* These say where files go, what is logged or which devices are listed. Shards of one run may well
 * differ in them. */
#define INCIDENTAL "CACHE|TEMP|^POCL_DEBUG|^POCL_VERBOSE|^POCL_TRAC|^RUSTICL_ENABLE|_ORDINAL$"

GStrv driver_environment(void)
{
    /* Otherwise PoCL compiles each kernel anew for every group size. */
    return g_environ_setenv(g_get_environ(), SPECIALIZATION, "0", FALSE);
}

bool driver_setting_is_default(const char *entry)
{
    return g_str_equal(entry, SPECIALIZATION "=0");
}

static bool matches(const char *pattern, const char *text, GRegexMatchFlags flags)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, flags);
}

static bool bears_on(const DeviceInfo *device, const char *entry)
{
    g_autofree char *name = g_strndup(entry, strcspn(entry, "="));
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
        if (matches(drivers[i][0], device->platform, 0) &&
            matches(drivers[i][1], name, G_REGEX_MATCH_ANCHORED))
            return !matches(INCIDENTAL, name, 0);
    }
    return false;
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv driver_settings(const DeviceInfo *device)
{
    g_auto(GStrv) environment = driver_environment();
    g_autoptr(GStrvBuilder) settings = g_strv_builder_new();

    qsort(environment, g_strv_length(environment), sizeof(char *), compare_entries);
    for (char **entry = environment; *entry; entry++) {
        if (bears_on(device, *entry))
            g_strv_builder_add(settings, *entry);
    }
    return g_strv_builder_end(settings);
}

bool driver_use_own_defaults(void)
{
    return !g_getenv(SPECIALIZATION) && g_setenv(SPECIALIZATION, "1", FALSE);
}

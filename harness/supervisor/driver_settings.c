#include "supervisor/driver_settings.h"
#include "support/specialization.h"

#include <stdlib.h>

GStrv driver_environment(void)
{
    /* Otherwise PoCL compiles each kernel anew for every group size. */
    return g_environ_setenv(g_get_environ(), SPECIALIZATION, "0", FALSE);
}

bool driver_setting_is_default(const char *entry)
{
    return g_str_equal(entry, SPECIALIZATION "=0");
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
        g_auto(GStrv) sides = g_strsplit(*entry, "=", 2);
        if (sides[0] && sides[1] && driver_reads(device, sides[0], sides[1]))
            g_strv_builder_add(settings, *entry);
    }
    return g_strv_builder_end(settings);
}

bool driver_use_own_defaults(void)
{
    return !g_getenv(SPECIALIZATION) && g_setenv(SPECIALIZATION, "1", FALSE);
}

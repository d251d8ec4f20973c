#include "supervisor/driver_settings.h"
#include "suite/suite.h"
#include "support/specialization.h"

#include <stdlib.h>

/* Whether clvet adds no defaults of its own. */
static bool is_left_alone;

GStrv driver_environment(void)
{
    if (is_left_alone)
        return g_get_environ();
    /* Otherwise PoCL compiles each kernel anew for every group size. */
    return g_environ_setenv(g_get_environ(), SPECIALIZATION, "0", FALSE);
}

bool driver_setting_is_default(const char *entry)
{
    return !is_left_alone && g_str_equal(entry, SPECIALIZATION "=0");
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

void driver_settle_for(const GPtrArray *suites)
{
    guint users = 0;
    bool tests_driver = false;

    for (guint i = 0; i < suites->len; i++) {
        const Suite *suite = suites->pdata[i];
        users += suite->origin != EMBEDDED;
        tests_driver |= suite_is_for_drivers(suite);
    }
    /* Among others, a built-in case needs the setting spelt out for its rerun. */
    if (users == suites->len)
        is_left_alone = true;
    else if (users || tests_driver)
        driver_use_own_defaults();
}

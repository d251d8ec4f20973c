/* PoCL compiles a kernel anew for each group size, unless a variable tells it not to. */
#pragma once

#include "core/device.h"

#include <glib.h>

#define SPECIALIZATION "POCL_WORK_GROUP_SPECIALIZATION"

static inline bool device_specializes(const DeviceInfo *device)
{
    const char *value = g_getenv(SPECIALIZATION);
    return device->compiles_at_launch && value && !g_str_equal(value, "0");
}

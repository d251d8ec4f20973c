/* PoCL compiles a kernel anew for each group size, unless a variable tells it not to. */
#pragma once

#include "core/device.h"

#include <glib.h>

#define SPECIALIZATION "POCL_WORK_GROUP_SPECIALIZATION"

/* `value` is the variable's in a worker, or NULL. */
static inline bool device_specializes(const DeviceInfo *device, const char *value)
{
    return device->compiles_at_launch && g_strcmp0(value, "0") != 0;
}

/* The environment variables that change how a driver builds and runs kernels. */
#pragma once

#include "core/device.h"

#include <glib.h>

/* This process's environment, with clvet's defaults added. Workers get it. */
GStrv driver_environment(void);

/* The entries (`NAME=value`) of that environment that bear on the device, sorted. */
GStrv driver_settings(const DeviceInfo *device);

/* Whether the entry is one of clvet's defaults. */
bool driver_setting_is_default(const char *entry);

/* Whether the driver is set to compile each kernel anew for every group size. */
bool driver_specializes(const DeviceInfo *device);

/* The names of the environment variables that drivers read. */
#pragma once

#include "core/device.h"

/* Whether the variable changes how the driver of this device, or any driver if that is NULL,
 * builds or runs kernels. */
bool driver_reads(const DeviceInfo *device, const char *name, const char *value);

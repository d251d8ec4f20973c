/* Asks a driver how wide it makes a kernel's sub-groups. */
#pragma once

#include "core/device.h"
#include "core/executor.h"

/* For a launch in the groups of `range`. It is 0 if the device has no sub-groups or does not say.
 */
unsigned kernel_width(cl_device_id device, const DeviceInfo *info, cl_kernel kernel,
                      const Range *range);

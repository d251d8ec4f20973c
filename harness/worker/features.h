/* Tells a device that lacks a feature from a kernel that does not compile. */
#pragma once

#include "core/device.h"

/* The feature, as planner_need_extension() takes it, for want of which a build gave this error on
 * this line; NULL if the device has all that they speak of. `line` may be NULL. */
const char *feature_missed(const DeviceInfo *device, const char *message, const char *line);

/* Says that the device lacks it, and which device would do. */
char *feature_describe_lack(const DeviceInfo *device, const char *feature);

/* The environment variables that change how a driver builds and runs kernels. */
#pragma once

#include "core/device.h"

#include <glib.h>

/* This process's environment, with clvet's defaults added. Workers get it. */
GStrv driver_environment(void);

/* The entries (`NAME=value`) of that environment that bear on the device, sorted. */
GStrv driver_settings(const DeviceInfo *device);

/* Whether the variable changes how the driver of this device, or any driver if that is NULL, builds
 * or runs kernels. driver_variables.c lists them. */
bool driver_reads(const DeviceInfo *device, const char *name, const char *value);

/* Whether the entry is one of clvet's defaults. */
bool driver_setting_is_default(const char *entry);

/* From now on, workers run drivers as their users do. False if that changes nothing. Call it only
 * while there is one thread. */
bool driver_use_own_defaults(void);

/* Chooses the settings for a plain run of these suites, on the same terms. Only the built-in suites
 * for kernels, which have hundreds of group sizes, keep clvet's defaults. */
void driver_settle_for(const GPtrArray *suites);

/* Finds the devices that --device means. A worker asks the drivers, so that one which crashes or
 * hangs cannot take the supervisor with it. */
#pragma once

#include "core/device.h"
#include "supervisor/process.h"
#include "supervisor/workers.h"

/* The DeviceInfo of each device; fails if there is none. */
GPtrArray *devices_probe(const EngineSetup *setup, GError **error);

/* Copies of those of `devices` that `text` means: an index, `all`, part of a name, or a type. NULL
 * means the first GPU, or else the first device. */
GPtrArray *devices_choose(const GPtrArray *devices, const char *text, GError **error);

/* Both in one. An engine with a device of its own has only that. */
GPtrArray *devices_find(const EngineSetup *setup, const char *text, GError **error);

/* The kernels that the workers' device finds in a source, by name, as kernel_describe() gives them.
 * NULL if it does not build. */
json_t *device_kernels(Workers *workers, const EngineSetup *setup, const char *source,
                       const char *options);

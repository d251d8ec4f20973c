/* The core's types as JSON, for workers' replies and for results. See docs/results.md. */
#pragma once

#include "core/device.h"
#include "support/json.h"

/* `name`, `driver`, and the members of `device_info`. */
json_t *device_to_json(const DeviceInfo *device);
void device_from_json(const json_t *json, DeviceInfo *device);

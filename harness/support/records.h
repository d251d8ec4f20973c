/* The core's types as JSON, for workers' replies and for results. See docs/results.md. */
#pragma once

#include "core/device.h"
#include "core/outcome.h"
#include "support/json.h"

/* `name`, `driver`, and the members of `device_info`. */
json_t *device_to_json(const DeviceInfo *device);
void device_from_json(const json_t *json, DeviceInfo *device);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* To and from `findings`, `notes` and `reason`. */
void outcome_to_json(const Outcome *outcome, json_t *record);
void outcome_from_json(const json_t *record, Outcome *outcome);

/* KIND_COUNT for a name that no kind has. */
Kind kind_find(const char *name);

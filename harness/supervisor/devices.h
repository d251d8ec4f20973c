/* Finds the devices that --device means. A worker asks the drivers, so that one which crashes or
 * hangs cannot take the supervisor with it. */
#pragma once

#include "supervisor/flavour.h"

/* The description of each device; fails if there is none. */
json_t *devices_probe(Flavour flavour, Limits limits, GError **error);

/* Those of `devices` that `text` means: an index, `all`, part of a name, or a type. NULL means the
 * first GPU, or else the first device. */
json_t *devices_choose(const json_t *devices, const char *text, GError **error);

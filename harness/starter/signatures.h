/* The kernels of a program, as clang describes them to a driver. */
#pragma once

#include "starter/dialect.h"
#include "support/json.h"

/* For each its `name`, `required_size`, `sub_group_size`, and `parameters` with `name`, `type`,
 * `base_type` and `space`. Only the signatures need to compile. */
json_t *signatures_read(const Dialect *dialect, const char *source, GError **error);

/* Enqueues one kernel. */
#pragma once

#include "worker/execution.h"

/* The launch's range. In an audit it has groups, even if the suite leaves them to the driver. */
Range launch_range(const Runtime *runtime, const Kernel *kernel, const Launch *launch);

/* Whether the range's groups must go to the device as one row each; kernels/ids.cl says why. The
 * kernel must then be built with ids_prelude() for their true shape. */
bool launch_needs_flattening(const Runtime *runtime, const Kernel *kernel, const Range *range);

/* " in groups of 8 x 4 x 1", or nothing if the launch leaves them open. */
char *launch_describe_groups(const Launch *launch);

/* Returns false after making the outcome say why. */
bool launch_enqueue(const Execution *execution, const Prepared *prepared, const Launch *launch);

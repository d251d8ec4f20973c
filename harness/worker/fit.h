/* Whether a case is within a device's limits. Some drivers crash on what is not, rather than
 * refuse it, so it must never reach them. A function that returns false has made the outcome say
 * why. */
#pragma once

#include "worker/kernel.h"
#include "worker/runtime.h"

/* For the limits on work-groups, local memory and constant memory. `what` is the unit. */
bool limit_holds(const Runtime *runtime, const Launch *launch, Limit limit, uint64_t needed,
                 const char *what, Outcome *outcome);

/* Buffers, group sizes, local arguments and sub-buffers: all that needs no build to know. */
bool plan_fits(const Plan *plan, const Runtime *runtime, Outcome *outcome);

/* The launch's local arguments together with the kernel's own local arrays, and its constant
 * buffers. */
bool kernel_fits(const Kernel *kernel, const Launch *launch, uint64_t own_local_bytes,
                 const Runtime *runtime, Outcome *outcome);

/* Whether a case is within a device's limits. Some drivers crash on what is not, rather than
 * refuse it, so it must never reach them. Each function skips the case if it returns false. */
#pragma once

#include "worker/kernel.h"
#include "worker/runtime.h"

/* Buffers, group sizes, local arguments and sub-buffers: all that needs no build to know. */
bool plan_fits(const Plan *plan, const Runtime *runtime, Outcome *outcome);

/* The launch's local arguments together with the kernel's own local arrays, and its constant
 * buffers. */
bool kernel_fits(const Kernel *kernel, const Launch *launch, const Runtime *runtime,
                 Outcome *outcome);

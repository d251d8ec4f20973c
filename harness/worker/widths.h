/* The widths of sub-group at which a case runs. */
#pragma once

#include "worker/kernel.h"
#include "worker/runtime.h"

/* Plans the attempt's case for the width at which it is to run. The report gets that width, and
 * all that the case is due at. */
Plan *widths_plan_case(const Runtime *runtime, const Group *group, const Attempt *attempt,
                       Report *report, GError **error);

/* Whether the case must be planned anew for each width, on a device that has only that one. */
bool widths_shape_plan(const Plan *plan, const EngineSetup *setup, const DeviceInfo *device);

/* A device that does not list its widths may still tell that of a launch. Skips the case, and
 * returns false, if the suite's kernels are not written for that one. */
bool widths_allow_launch(const Runtime *runtime, const Plan *plan, const Kernel *kernel,
                         const Range *range, Outcome *outcome);

/* The widths of sub-group at which an engine that chooses them runs a case. */
#pragma once

#include "plan/plan.h"
#include "worker/runtime.h"

/* Plans the attempt's case for the width at which it is to run. The report gets that width, and
 * all that the case is due at. */
Plan *widths_plan_case(const Runtime *runtime, const Group *group, const Attempt *attempt,
                       Report *report, GError **error);

/* Whether the case must be planned anew for each width, on a device that has only that one. */
bool widths_shape_plan(const Plan *plan, const EngineSetup *setup, const DeviceInfo *device);

/* A pinned case is judged by the outputs of another run of it, in place of its suite's checks. That
 * shows whether two implementations agree, even once the kernel has been cut down.
 *
 * Outputs are a JSON object with the whole of each buffer, by its name. */
#pragma once

#include "plan/plan.h"

/* Floats may differ by a little rounding. With an empty object, nothing is compared. */
void plan_pin(Plan *plan, const json_t *outputs);
json_t *plan_outputs(const Plan *plan, const HostBuffer *after);

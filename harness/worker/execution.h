/* Runs one script of a plan on the device. */
#pragma once

#include "worker/kernel.h"
#include "worker/runtime.h"

typedef struct {
    const Kernel *kernel;
    Range range; /* as it is enqueued; see launch_range() and launch_needs_flattening() */
} Prepared;

typedef struct Execution {
    Runtime *runtime;
    const Plan *plan;
    const Script *script;
    const Attempt *attempt;
    Report *report;
    Outcome *outcome;   /* the report's */
    Prepared *launches; /* by step */
    Executor on;
    char *options;    /* of its builds */
    bool wants_rerun; /* the engine does, after the last run */
} Execution;

/* Builds the script's kernels and sees that its launches fit them. Returns NULL, with the reason
 * in `report`, if it cannot run. `attempt->source` stands in for the script's own. */
Execution *execution_prepare(Runtime *runtime, const Plan *plan, const Script *script,
                             const Attempt *attempt, Report *report);
void execution_free(Execution *execution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Execution, execution_free)

/* Runs the steps on buffers that start as `before`, and returns what they end as;
 * NULL, with the reason in the outcome, if they did not all run. */
HostBuffer *execution_run(Execution *execution, const HostBuffer *before);

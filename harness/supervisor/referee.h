/* Settles what an engine that rewrites kernels cannot decide by itself. The simulator says whether
 * the kernel has a fault, and the device says what the kernel does without the checks. */
#pragma once

#include "supervisor/selection.h"
#include "worker/protocol.h"

typedef struct {
    Report (*run)(void *context, EngineSetup setup, const Attempt *attempt);
    void *context;

    /* Of the report that is to be settled: */
    const Engine *engine;
    const DeviceInfo *device;
    const Case *subject;
    Attempt attempt;
} Referee;

/* Leaves no finding that has a doubt, and none that only the rewriting may have caused. What cannot
 * be settled becomes a gap. */
void referee_settle(const Referee *referee, Report *report);

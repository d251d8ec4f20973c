/* Runs the steps that call libclvet. */
#pragma once

#include "worker/execution.h"

/* Enqueues the work; returns false after making the execution's outcome say why not. */
bool call_run(Execution *execution, const struct Call *call);

/* The worker's side of a benchmark. */
#pragma once

#include "worker/execution.h"

/* Runs `steps` many times, each from the buffers' first contents, and gives the report the wall
 * times of those after the warm-up. `steps` must wait for the device. The buffers are left as the
 * last timed run made them. Returns false after making the outcome say why. */
bool timing_run(Execution *execution, bool (*steps)(Execution *));

/* One attempt at one case: planning it for the device, running it, and judging what it leaves. */
#pragma once

#include "suite/suite.h"
#include "worker/runtime.h"

Report attempt_run(Runtime *runtime, const Suite *suite, const Attempt *attempt);

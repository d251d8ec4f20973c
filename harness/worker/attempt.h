/* One attempt at one case, from its plan to its verdict. */
#pragma once

#include "engines/oclgrind.h"
#include "suite/suite.h"

/* `oclgrind` is NULL unless the runtime is Oclgrind's. */
Outcome *attempt_run(Runtime *runtime, Oclgrind *oclgrind, const Suite *suite,
                     const Attempt *attempt);

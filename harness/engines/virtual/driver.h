/* Finds the virtual GPU's driver, and has OpenCL's loader load it. */
#pragma once

#include "engines/engine.h"
#include "virtual/extension.h"

/* Makes the virtual GPU, with the limits or the `gpu` of `setup`, the only device of a process that
 * is started in `environment`. Fails if this copy of clvet lacks the driver. */
bool virtual_driver_select(const EngineSetup *setup, GStrv *environment, GError **error);

/* NULL unless the loader has loaded it into this process. */
const VirtualFunctions *virtual_driver_functions(void);

/* The plain engine's `collect`. The device may be the virtual GPU, which gives up some launches. */
bool virtual_driver_ran_to_end(void *state, const Files *files, Outcome *outcome);

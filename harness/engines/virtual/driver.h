/* Finds the virtual GPU's driver, and has OpenCL's loader load it. */
#pragma once

#include "engines/engine.h"

/* Makes the virtual GPU, with the limits or the `gpu` of `setup`, the only device of a process that
 * is started in `environment`. Fails if this copy of clvet lacks the driver. */
bool virtual_driver_select(const EngineSetup *setup, GStrv *environment, GError **error);

/* Runs launches under `clvet check`, and logs what they find and cover. */
#pragma once

#include "api/check/log.h"
#include "api/texts.h"
#include "machine/launch.h"

/* The record for kernels of this name. */
LogKernel *logged_kernel(const char *name);

/* As machine_run(). `texts` are those of the kernel's program. */
bool run_logged_launch(Launch *launch, LogKernel *kernel, Texts *texts);

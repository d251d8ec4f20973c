/* Looks for a launch that reaches much of a kernel, and has no fault that comes from a guess. */
#pragma once

#include "starter/bench.h"

/* Changes the draft's group, values and fills. Returns false if the kernel cannot be tried. */
bool search_launch(Bench *bench, const Subject *subject, Draft *draft);

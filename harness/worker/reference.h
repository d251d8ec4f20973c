/* Whether a case's reference is something to measure a kernel by. */
#pragma once

#include "plan/plan.h"

/* `second` is what the reference left in a run from other poison. Makes the case an error, and
 * returns false, if the reference leaves an output unwritten or computes it from unwritten memory.
 * Skips the case if the reference changes none of its outputs. */
bool reference_is_sound(const Plan *plan, const Evidence *evidence, const HostBuffer *second);

/* On most GPUs a sub-group has one program counter, so work-items that leave a loop cannot go on
 * until the others have left it too. One that takes a lock in a loop then never gives it back to a
 * neighbour that is still trying. Only SCHEDULE_LOCK_STEP models this. */
#pragma once

#include "machine/state.h"

/* The running work-item is about to make an atomic access, and may be held up first. */
void lock_step_reach_atomic(unsigned site);

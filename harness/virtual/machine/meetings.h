/* Barriers and collective functions: who must come to one, and what is wrong if they do not. */
#pragma once

#include "machine/state.h"

/* A hash of the turns that the running work-item is in, of this loop and those around it. */
uint64_t turns_around(unsigned loop);

/* Each is for work-items of which none can run. It holds a meeting if it can, makes those who were
 * at it ready, and returns true. */
bool meet_in_sub_group(const SubGroup *sub_group);
bool meet_in_group(void);

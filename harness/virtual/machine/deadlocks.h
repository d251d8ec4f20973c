/* Tells a wait that cannot end from one that is merely long.
 *
 * It cannot end if every work-item that can run reads the same values again and again, in loops
 * that count nothing, while no memory changes and no group can start. */
#pragma once

#include "machine/state.h"

/* Returns whether the running work-item has just read the same before. */
bool deadlocks_see_poll(unsigned site, Pointer word, uint64_t value);
void deadlocks_see_change(unsigned site, Pointer word);
void deadlocks_see_progress(void);

/* The running work-item stays at `place` until `straggler` has left a loop. */
void deadlocks_see_hold(Stamp place, const Item *straggler);

/* Each of these groups has had a turn, and so many have started in all. */
void deadlocks_end_round(Group *const *groups, size_t count, uint64_t started);
void deadlocks_end_launch(void);

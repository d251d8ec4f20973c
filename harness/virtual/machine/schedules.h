/* The choices that make a schedule hostile. A kernel that cannot observe its schedule always gets
 * the friendly one, which is quickest. */
#pragma once

#include "machine/state.h"

void schedule_begin_launch(void);

/* How many groups may be in flight, and whether all of those places are filled at once. */
unsigned schedule_places(void);
bool schedule_fills_places(void);

/* The linear id of the group that starts as `number`. */
uint64_t schedule_group(uint64_t number);

/* Puts groups, which come in the order in which they started, into that of their next turns.
 * Returns how many get one: a group that is stalled is left out. */
unsigned schedule_round(Group **groups, unsigned count);

/* Whether the next batch of work-items, or of sub-groups, runs from its last to its first. */
bool schedule_goes_backward(void);

/* Whether the running work-item lets others run, after an atomic that is no part of a wait. */
bool schedule_pauses(VirtualSpace space, bool has_changed);

/* A work-item has waited in vain. */
void schedule_see_wait(void);

/* Decides which work-item runs. */
#pragma once

#include "machine/state.h"

/* Runs every group of the launch. Returns false if it was given up. */
bool scheduler_run(void);

/* Lets others run, and returns once the running work-item has been made ready again. */
void scheduler_leave(ItemState state);

/* An atomic has read this value, and left it as it was. The work-item may be waiting. */
void scheduler_poll(unsigned site, Pointer word, uint64_t value);

_Noreturn void scheduler_give_up(void);

/* Decides which work-item runs. */
#pragma once

#include "machine/state.h"

/* Runs every group of the launch. Returns false if it was given up. */
bool scheduler_run(void);

/* Lets others run, and returns once the running work-item has been made ready again. */
void scheduler_leave(ItemState state);

/* The running work-item has made an atomic access, or read a seed, and may be made to pause. */
typedef struct {
    unsigned site;
    Pointer pointer;
    VirtualSpace space;
    uint64_t value; /* that it read */
    bool is_poll;   /* it looks at that value, and has left it as it was */
    bool has_changed;
} AtomicEvent;

void scheduler_see_atomic(const AtomicEvent *event);

/* Runs a group that has not started until it ends or pauses, beyond what the device can hold. */
void scheduler_try_group(uint64_t number);

_Noreturn void scheduler_give_up(void);

/* Runs the application's thread while pages are closed that it has every right to use.
 *
 * An access to a closed page faults. The page then opens for that one instruction, after which the
 * processor's trap flag brings the thread back. Whatever could not bear a closed page is kept away:
 *
 * - The kernel hands over each system call of the thread before it starts, and all pages open.
 * - Signals wait, for a limited time.
 * - The thread keeps the driver's lock, which holds back the driver's own thread.
 * - The application's other threads must be asleep until this one wakes them; see sleepers.h.
 *
 * The application's signal handlers, mask and stack are back before it could ask for them. This
 * needs x86-64 and Linux 5.14. Elsewhere, and under a debugger, nothing starts. */
#pragma once

#include "machine/footprint.h"

enum {
    MOST_STRETCH_SPANS = 64
};

/* The time from a call to the driver, or to the kernel, until the next. */
typedef struct {
    ByteRange spans[MOST_STRETCH_SPANS]; /* whole pages, which can be read and written otherwise */
    size_t span_count;
    int64_t steps;    /* that it may take */
    long nanoseconds; /* of the thread's time, for which it may last */
} Stretch;

typedef struct {
    uintptr_t address;
    bool writes;
    const void *instruction;
    const void *handler; /* the frame of a backtrace that comes before the access's own */
} Access;

/* Signal handlers call these with the driver's lock, so none of them may allocate. */
typedef struct {
    /* Returns false if no stretch is to follow. */
    bool (*plan)(Stretch *stretch);

    /* It runs while pages are closed, and so must keep to the driver's static memory. */
    bool (*is_watched)(uintptr_t address);

    /* For a watched address. Returns whether the stretch is to go on. */
    bool (*see)(const Access *access);

    /* `is_in_sight` is false if the application may now give back memory without being seen. */
    void (*end)(int64_t steps, bool is_in_sight);
} Stepper;

/* For a thread that has the driver's lock, and is about to return to the application. If it
 * returns true, it has taken the lock over. */
bool stepping_start(const Stepper *stepper);

/* For a thread that comes from the application. It does not have the lock afterwards. */
void stepping_stop(void);

/* Whether these pages can be closed for the calling thread. */
bool stepping_may_close(ByteRange pages);

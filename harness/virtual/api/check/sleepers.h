/* Finds out whether the calling thread has the process to itself. */
#pragma once

#include "api/check/stepping.h"

#include <sys/types.h>

/* True if each other thread waits on a futex with no time limit, and so until a system call of this
 * one wakes it. No such futex may lie in the stretch's pages. `excused` is a thread's id, or 0.
 * It does not allocate, and adds its cost to `steps`. */
bool others_are_asleep(const Stretch *stretch, pid_t excused, int64_t *steps);

/* Borrows a thread's signals for stepping.c, and gives them back as they were. A `context` is that
 * of the running handler, whose return sets the thread's mask and its stack for signals. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

enum {
    SIGSYS_OF_DISPATCH = 2 /* the kernel's SYS_USER_DISPATCH, which libc does not have */
};

typedef void (*SignalHandler)(int number, siginfo_t *info, void *context);

/* Takes SIGTRAP, and the stack for signals. Returns false, with nothing taken, if it cannot. */
bool trap_take(SignalHandler handler);
void trap_give_back(ucontext_t *context); /* NULL outside a handler */

/* The handler then gets faults, system calls, and a timer's signal after so much of the thread's
 * time. Other signals wait. They must be given back even if it returns false. */
bool signals_take(SignalHandler handler, ucontext_t *context, long nanoseconds);
void signals_give_back(ucontext_t *context);

/* For the handler's own. */
void let_system_calls_pass(bool pass);

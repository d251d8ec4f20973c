/* Under `clvet check`, commands run when the host waits for them. This runs those that it does not
 * wait for. Outside a check, each function does nothing. */
#pragma once

#include <stdbool.h>

/* The application may now wait for a callback, or has flushed a queue. */
void expect_progress(void);

/* Whether the thread for that is starting or ending, which takes but a moment. */
bool helper_comes_or_goes(void);

/* Whether the application may be waiting for that thread to call it back. */
bool callbacks_are_awaited(void);

/* Has the pending commands run when the process exits. That must come before LLVM's destructors,
 * which it registers as it goes, so this is called again after LLVM may have done something new. */
void expect_exit(void);

bool is_exiting(void);

/* Ends the process with a finding if no thread is left that could set a user event. */
void check_for_endless_wait(void);

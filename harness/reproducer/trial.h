/* Builds and runs a reproducer as its reader will, to learn whether it shows the fault. */
#pragma once

#include <glib.h>

typedef enum {
    TRIAL_SHOWS_FAULT,
    TRIAL_MISSES_FAULT, /* it passed, or could not tell */
    TRIAL_NOT_MADE,     /* it could not be built or started here */
} TrialResult;

typedef struct {
    TrialResult result;
    char *story; /* ends a sentence, from "it" on; indented lines of output may follow */
} Trial;

/* Leaves nothing in the folder. `timeout` is the program's own, in seconds. */
Trial trial_run(const char *folder, double timeout);

void trial_clear(Trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

/* Replays the launches at once, to find the elements that a later replay must not be judged by. */
#pragma once

#include "capture/recording.h"

typedef struct {
    unsigned jobs;
    double timeout; /* in seconds; 0 for the default */
} ReplaySettings;

/* Gives each launch its expectations, from its recording alone if it cannot be replayed. Drops the
 * launches whose program does not build again. `draft` is the path that suite_write_draft() gave.
 */
void replay_all(Recording *recording, const char *draft, ReplaySettings settings);

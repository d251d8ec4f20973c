/* Works out what a buffer must hold after a launch: which elements count, and how closely. */
#pragma once

#include "capture/recording.h"

/* What replays left in a buffer. The first started from zeros where nothing was written, and the
 * others from poison. */
typedef struct {
    GBytes *results[4];
    size_t count;
} Replays;

/* Sets the buffer's expectations unless it has them, and its `after` if the launch was not seen to
 * end. */
void expectations_make(Recording *recording, const Recorded *recorded, Captured *memory,
                       const Replays *replays);

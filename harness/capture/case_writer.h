/* Spells one recorded launch as a group of a suite. */
#pragma once

#include "capture/recording.h"

/* Appends the group to `out`. Adds the files that it names to `files`, from their paths to GBytes
 * that point into the recording. A `draft` checks each buffer that the kernel may write against
 * nothing in particular. */
void case_write(const Recorded *recorded, bool draft, GString *out, GHashTable *files);

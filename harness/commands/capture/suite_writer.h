/* Writes a recording as a suite, with its sources and contents. */
#pragma once

#include "commands/capture/recording.h"

#define CAPTURED_SUITE "suite.yaml"

/* Until the launches have been replayed, it is a `draft`, which checks each buffer that a kernel
 * may write against nothing in particular. */
bool suite_write(const Recording *recording, const char *folder, bool draft, GError **error);

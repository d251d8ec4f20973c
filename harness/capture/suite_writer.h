/* Writes a recording as a suite, with its sources and contents. A launch that a suite cannot hold
 * is dropped from the recording, so that it costs no other its place. */
#pragma once

#include "capture/recording.h"

#define CAPTURED_SUITE "suite.yaml"

/* A launch whose results may depend on the driver's choice of a group size gets a second group in
 * the draft, whose name ends in this, and whose groups have one item. */
#define SINGLY ".singly"

/* The suite to replay, in the recording's own folder. Returns its path. */
char *suite_write_draft(Recording *recording, GError **error);

/* The suite's own file comes last, and whole or not at all. */
bool suite_write(Recording *recording, const char *folder, GError **error);

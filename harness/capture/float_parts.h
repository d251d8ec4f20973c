/* Finds the floats in a buffer whose parameter does not show them: those in structs, and those
 * behind a pointer that the kernel casts. */
#pragma once

#include "capture/recording.h"

/* What a byte of a buffer is part of. For a float, that is the float's size. */
enum {
    ROLE_OWN = 0, /* a scalar of the buffer's own type */
    ROLE_PADDING = 255,
};

/* Sets the roles of each buffer that the launch may write. */
void float_parts_find(Recording *recording, Recorded *recorded);

/* libc's functions for strings load whole vectors, and so read bytes that they were not given. */
#pragma once

#include <stdbool.h>

/* It must have been called before the other, which a signal handler may use. */
void overreads_prepare(void);

/* Whether a load by this instruction may be one of those. */
bool may_overread(const void *instruction);

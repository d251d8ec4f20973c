/* Reports the use of unwritten values, and finds out where each came from.
 *
 * Compiled code carries the unwritten bits of every value, but not their origin. The machine notes
 * each site at which such bits enter a computation. At a use, the compiler says which of these
 * sites could lead to it, and the latest is taken for the origin. */
#pragma once

#include "machine/bounds.h"

void unwritten_was_read(unsigned site, const Object *object, size_t offset);

/* A finding in global memory and images, and otherwise a step on the value's way. */
void unwritten_was_stored(unsigned site, Object *object, size_t offset, size_t size);

void unwritten_end_launch(void);

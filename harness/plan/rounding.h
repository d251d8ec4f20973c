/* How far two right implementations are taken to differ on floats, where no suite says. */
#pragma once

#include "core/judges/judges.h"

/* In both, `ignored` may be NULL, or has a byte for each element that is not 0 if it is not to
 * count. */

/* The lower quartile of the distinct finite magnitudes, so that no sentinel can move it, however
 * often it occurs. 0 for integers, and for a single magnitude, which may be a sentinel itself. */
double typical_magnitude(const Type *type, const void *elements, const uint8_t *ignored,
                         uint64_t count);

/* `typical_input` is the typical magnitude of what the elements were computed from, or 0. */
Tolerance tolerance_for_rounding(const Type *type, const void *elements, const uint8_t *ignored,
                                 uint64_t count, double typical_input);

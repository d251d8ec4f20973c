/* What memory holds before a kernel has any business with it. Values differ from place to place,
 * so that even poison copied from elsewhere shows. */
#pragma once

#include "core/type.h"

typedef uint64_t Poison(const Type *type, size_t buffer, uint64_t index);

/* For outputs and gaps. Floats are quiet NaNs, which spoil whatever is computed from them. */
uint64_t poison_at(const Type *type, size_t buffer, uint64_t index);

/* For a second run. It differs from the first everywhere and is never NaN, so a result that
 * depends on unwritten memory changes with it. */
uint64_t poison_other_at(const Type *type, size_t buffer, uint64_t index);

/* Whether a float is one of poison_at()'s NaNs. An integer's bits cannot tell. */
bool poison_is_float(const Type *type, uint64_t bits);

/* For guard zones: by turns huge and tiny, and never NaN, which fmin and fmax would pass over. */
uint64_t poison_guard_at(const Type *type, size_t buffer, uint64_t index);
/* No poison, for a case whose whole buffers are compared with those of another run. */
uint64_t poison_none(const Type *type, size_t buffer, uint64_t index);

/* What memory holds before a kernel has any business with it. Values differ from place to place,
 * so that even poison copied from elsewhere shows. */
#pragma once

#include "core/type.h"

/* For outputs and gaps. Floats are quiet NaNs, which spoil whatever is computed from them. */
uint64_t poison_at(const Type *type, size_t buffer, uint64_t index);

/* Whether a float is one of those NaNs. An integer's bits cannot tell. */
bool poison_is_float(const Type *type, uint64_t bits);

/* For guard zones: by turns huge and tiny, and never NaN, which fmin and fmax would pass over. */
uint64_t poison_guard_at(const Type *type, size_t buffer, uint64_t index);

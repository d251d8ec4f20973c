// Puts NaNs with the sign bit first, but only on its path for short slices.
#define NAN_BY_BITS_WHEN_SHORT
#include "base/bitonic.h"

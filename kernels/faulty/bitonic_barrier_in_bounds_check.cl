// Only the items that have a pair reach the barrier.
#define BARRIER_IN_BOUNDS_CHECK
#include "base/bitonic.h"

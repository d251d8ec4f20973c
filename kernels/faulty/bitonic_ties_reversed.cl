// Gives what reversing a stable sort in the other direction gives.
#define TIES_REVERSED
#include "base/bitonic.h"

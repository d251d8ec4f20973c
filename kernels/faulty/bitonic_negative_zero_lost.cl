// Turns -0 into +0.
#define NEGATIVE_ZERO_LOST
#include "base/bitonic.h"

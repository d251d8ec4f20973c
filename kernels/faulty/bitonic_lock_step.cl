// Leaves out the barrier for strides within a warp.
#define LOCK_STEP
#include "base/bitonic.h"

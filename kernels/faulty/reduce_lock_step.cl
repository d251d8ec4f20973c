// Leaves out the barrier in the last 32 lanes. It gives the right sum on PoCL.
#define LOCK_STEP
#include "base/reduce.h"

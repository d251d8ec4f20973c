// Guards local memory with a global fence.
#define WRONG_FENCE
#include "base/bitonic.h"

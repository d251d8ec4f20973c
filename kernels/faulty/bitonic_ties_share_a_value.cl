// Leaves the keys in order, but doubles one value of a tie and loses the other.
#define TIES_SHARE_A_VALUE
#include "base/bitonic.h"

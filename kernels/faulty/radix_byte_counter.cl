// Counts a block's digits in 8 bits.
#define BYTE_COUNTER
#include "base/radix.h"

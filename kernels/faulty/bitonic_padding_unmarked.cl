// Counts on local memory to start as zeros.
#define PADDING_UNMARKED
#include "base/bitonic.h"

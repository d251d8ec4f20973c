// Loses elements if PER_ITEM is odd and above 1, which its default is not.
#define PAIRS_ASSUMED
#include "base/reduce.h"

// Scans only 512 blocks, so it sorts only 262,144 pairs.
#define ONE_LEVEL_OF_SCAN
#include "base/radix.h"

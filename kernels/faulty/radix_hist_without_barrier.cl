// Counts digits that other items may not have stored yet.
#define HIST_WITHOUT_BARRIER
#include "base/radix.h"

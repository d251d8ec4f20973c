// Stores the result without waiting for the last stage.
#define NO_LAST_BARRIER
#include "base/bitonic.h"

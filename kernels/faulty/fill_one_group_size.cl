// Requires groups of 32, so the driver refuses every other launch.
#define ONE_GROUP_SIZE
#include "base/fill.h"

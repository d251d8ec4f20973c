// A group without input writes no partial result.
#define IDLE_GROUPS_LEAVE
#include "base/reduce.h"

// Starts a minimum at FLT_MAX, which is less than infinity.
#define HIGHEST FLT_MAX
#include "base/reduce.h"

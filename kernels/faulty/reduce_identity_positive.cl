// Starts a maximum at FLT_MIN, which is above zero.
#define LOWEST FLT_MIN
#include "base/reduce.h"

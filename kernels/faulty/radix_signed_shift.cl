// Takes the top digit by a signed shift.
#define SIGNED_SHIFT
#include "base/radix.h"

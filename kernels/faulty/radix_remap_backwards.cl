// Places an item's equal digits in reverse.
#define REMAP_BACKWARDS
#include "base/radix.h"

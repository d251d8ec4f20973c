// Reads past the slice for its padding, and never uses what it read.
#define PADDING_LOADED
#include "base/bitonic.h"

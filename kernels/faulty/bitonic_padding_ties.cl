// Pads with infinity, which ties with real keys.
#define PADDING INFINITY
#include "base/bitonic.h"

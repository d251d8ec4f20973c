// Pads with FLT_MAX, which comes before infinite keys.
#define PADDING FLT_MAX
#include "base/bitonic.h"

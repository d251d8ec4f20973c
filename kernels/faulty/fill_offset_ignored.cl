// Takes every tensor to start at its buffer's first element.
#define OFFSET_IGNORED
#include "base/fill.h"

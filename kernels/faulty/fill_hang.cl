// Never ends, but only for slices of 13.
#define ENDLESS_LOOP
#include "base/fill.h"

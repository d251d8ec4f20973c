// Keeps the slice's number in 16 bits.
#define SHORT_SLICE_NUMBER
#include "base/fill.h"

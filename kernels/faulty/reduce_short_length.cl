// Keeps the length in 16 bits.
#define SHORT_LENGTH
#include "base/reduce.h"

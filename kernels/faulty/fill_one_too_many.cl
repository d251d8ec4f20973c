// Writes one element past the end of each slice.
#define ONE_TOO_MANY
#include "base/fill.h"

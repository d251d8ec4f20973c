// Stores far outside any buffer, but only for slices of 13.
#define WILD_STORE
#include "base/fill.h"

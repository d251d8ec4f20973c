// Puts -0 before +0, which are equal keys.
#define ZEROS_TOLD_APART
#include "base/bitonic.h"

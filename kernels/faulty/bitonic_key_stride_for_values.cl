// Takes the values to be laid out as the keys are.
#define KEY_STRIDE_FOR_VALUES
#include "base/bitonic.h"

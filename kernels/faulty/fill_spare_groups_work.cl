// Lets the groups past the last slice fill something too.
#define SPARE_GROUPS_WORK
#include "base/fill.h"

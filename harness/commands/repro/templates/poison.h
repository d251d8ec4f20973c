#pragma once

#include "inputs.h"

/* Only a float's bits can tell. */
static bool is_poison(Type type, uint64_t bits)
{
    return is_float(type) && bits >> 12 == poison(type, 0, 0) >> 12;
}

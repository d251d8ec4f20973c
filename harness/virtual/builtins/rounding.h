/* The rounding modes of conversions and of vstore_half(). */
#pragma once

#include "builtins/family.h"

typedef enum {
    ROUND_TO_EVEN,
    ROUND_TO_ZERO,
    ROUND_UP,
    ROUND_DOWN,
} Rounding;

/* Moves past a suffix such as "_rtz", if there is one. */
Rounding read_rounding(const char **name, Rounding usual);

/* The bits of a floating-point type for a number. A long double holds every long exactly. */
uint64_t round_to_type(long double number, Type type, Rounding rounding);

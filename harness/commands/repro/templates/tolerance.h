#pragma once

#include "poison.h"
#include "rank.h"

typedef struct {
    double absolute, relative;
    uint64_t ulps;
} Tolerance;

/* Any one of the tolerances is enough. A NaN matches only a NaN, and an infinity only itself. */
static bool is_within(Tolerance tolerance, Type type, uint64_t expected, uint64_t got)
{
    if (is_nan(type, expected) || is_nan(type, got))
        return is_nan(type, expected) && is_nan(type, got) && !is_poison(type, got);

    uint64_t a = rank_of(type, expected);
    uint64_t b = rank_of(type, got);
    long double difference = fabsl(to_real(type, expected) - to_real(type, got));
    return a == b ||
           (isfinite(difference) &&
            ((a > b ? a - b : b - a) <= tolerance.ulps || difference <= tolerance.absolute ||
             difference <= tolerance.relative * fabsl(to_real(type, expected))));
}

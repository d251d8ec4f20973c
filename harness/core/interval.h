/* The interval monoid, encoded as kernels/include/clvet/interval.h does it. */
#pragma once

#include <stdint.h>

#define INTERVAL_IDENTITY UINT64_C(0)
#define INTERVAL_BROKEN UINT64_MAX

/* Elements `first` to `last`, both included. */
static inline uint64_t interval_of(uint64_t first, uint64_t last)
{
    return first << 32 | (last + 1);
}

static inline uint64_t interval_join(uint64_t a, uint64_t b)
{
    if (a == INTERVAL_IDENTITY || b == INTERVAL_IDENTITY)
        return a | b;
    if (a == INTERVAL_BROKEN || b == INTERVAL_BROKEN || (uint32_t)a != b >> 32)
        return INTERVAL_BROKEN;
    return (a >> 32 << 32) | (uint32_t)b;
}

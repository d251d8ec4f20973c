/* Random numbers that are the same on every machine and in every release (SplitMix64). */
#pragma once

#include <stdint.h>

static inline uint64_t random_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

/* Number `index` of the stream `seed`. It needs no state, so data can be made in any order. */
static inline uint64_t random_at(uint64_t seed, uint64_t index)
{
    return random_mix(seed + (index + 1) * UINT64_C(0x9e3779b97f4a7c15));
}

/* A stream of its own for each name. */
static inline uint64_t random_stream(uint64_t seed, const char *name)
{
    seed = random_mix(seed);
    for (; *name; name++)
        seed = random_at(seed, (unsigned char)*name);
    return seed;
}

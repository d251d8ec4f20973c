/* Input patterns. An element depends only on the seed and its place, never on the platform. */
#pragma once

#include "core/type.h"
#include "data/type_names.h"

typedef struct {
    int64_t at, start;
    unsigned bits, shift;
    uint64_t from, to; /* the ends of a range, as elements */
} PatternSettings;

/* The element to make. */
typedef struct {
    const Type *type;
    PatternSettings settings;
    uint64_t slice, length;
    uint64_t i;            /* its place in the slice */
    uint64_t random;       /* 64 bits of its own */
    uint64_t slice_random; /* 64 bits that its slice shares */
} Draw;

typedef enum {
    FOR_ANY_TYPE,
    FOR_FLOATS,
    FOR_DENORMALS, /* floats, on a device that does not flush denormals */
    FOR_ULONG,
} PatternDomain;

typedef struct {
    const char *name;
    uint64_t (*element)(const Draw *draw);
    PatternDomain domain;
} Pattern;

/* NULL past the last. */
const Pattern *pattern_at(size_t index);
const Pattern *pattern_find(const char *name);

bool pattern_fits(const Pattern *pattern, const Type *type);

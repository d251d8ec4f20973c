/* Turns a true result and an error bound into the elements that are allowed. */
#pragma once

#include "core/judges/allowed.h"

/* It holds every element of every type exactly, and has 11 bits more than a double. */
typedef long double Real;

typedef enum {
    ROUND_NEAREST,
    ROUND_TO_ZERO,
    ROUND_UP,
    ROUND_DOWN,
} Rounding;

/* The bits of `number` as an element. An integer type saturates, and takes a NaN for 0. */
uint64_t round_to_type(const Type *type, Real number, Rounding rounding);

/* Only these bits, or any NaN if they are one. */
Allowed allow_bits(const Type *type, uint64_t bits);

/* The elements that are at most `error` from `exact`, and always the nearest. */
Allowed allow_within(const Type *type, Real exact, Real error);

Allowed allow_ulps(const Type *type, Real exact, double ulps);

/* Also allows what `other` does, and all that lies between the two. */
void allow_also(Allowed *allowed, Allowed other);

/* Allows both zeros too, if it allows a zero or a float that is less than `limit` in size. */
void allow_zeros_below(Allowed *allowed, const Type *type, Real limit);

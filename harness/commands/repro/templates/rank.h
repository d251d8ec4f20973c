#pragma once

#include "views.h"

static bool is_nan(Type type, uint64_t bits)
{
    return is_float(type) && (bits & ~sign_of(type)) > highest(type);
}

/* Orders elements as `<` does, so -0 ties with +0. Neighbouring floats have neighbouring ranks. */
static uint64_t rank_of(Type type, uint64_t bits)
{
    uint64_t sign = sign_of(type);
    if (!is_float(type))
        return is_signed(type) ? bits ^ sign : bits;
    if (is_nan(type, bits))
        return UINT64_MAX;
    return bits & sign ? sign - (bits ^ sign) : sign + bits;
}

#include "base/half.h"

#include <math.h>
#include <string.h>

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_QUIET = 0x200,
    HALF_FRACTION = 0x3ff,
    HALF_FRACTION_BITS = 10,
    HALF_BIAS = 15,

    FLOAT_INFINITY = 0x7f800000,
    FLOAT_FRACTION_BITS = 23,
    FLOAT_BIAS = 127,

    DOUBLE_FRACTION_BITS = 52,
    DOUBLE_BIAS = 1023,
};

float half_to_float(uint16_t half)
{
    uint32_t bits = (uint32_t)(half & ~HALF_SIGN) << (FLOAT_FRACTION_BITS - HALF_FRACTION_BITS);
    float value;

    if ((half & HALF_INFINITY) == HALF_INFINITY)
        bits |= FLOAT_INFINITY;
    else
        bits += (FLOAT_BIAS - HALF_BIAS) << FLOAT_FRACTION_BITS;
    memcpy(&value, &bits, sizeof value);
    if (!(half & HALF_INFINITY))
        value = (float)(half & HALF_FRACTION) * 0x1p-24F;
    return half & HALF_SIGN ? -value : value;
}

uint16_t half_from_double(double value)
{
    const unsigned dropped = DOUBLE_FRACTION_BITS - HALF_FRACTION_BITS;
    const double overflows = 65520; /* halfway from the largest half to the next power of two */
    uint16_t sign = signbit(value) ? HALF_SIGN : 0;
    double size = fabs(value);
    uint64_t bits;

    memcpy(&bits, &size, sizeof bits);
    if (isnan(value))
        return sign | HALF_INFINITY | HALF_QUIET | ((bits >> dropped) & HALF_FRACTION);
    if (size >= overflows)
        return sign | HALF_INFINITY;
    if (size < 0x1p-14)
        return sign | (uint16_t)lrint(size * 0x1p24);

    /* A carry out of the fraction goes on into the exponent, as it should. */
    uint64_t is_odd = (bits >> dropped) & 1;
    bits += (UINT64_C(1) << (dropped - 1)) - 1 + is_odd;
    return sign | ((bits >> dropped) - ((DOUBLE_BIAS - HALF_BIAS) << HALF_FRACTION_BITS));
}

#include "specification/bounds.h"

#include <float.h>
#include <glib.h>
#include <math.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the references need a long double that holds any integer");

/* The host's own error in a long double result, in ULP of a double. */
#define REFERENCE_ERROR 0.01

static uint64_t round_to_integer(const Type *type, Real number, Rounding rounding)
{
    static Real (*const round_by[])(Real) = {[ROUND_NEAREST] = rintl,
                                             [ROUND_TO_ZERO] = truncl,
                                             [ROUND_UP] = ceill,
                                             [ROUND_DOWN] = floorl};
    Real whole = isnan(number) ? 0 : round_by[rounding](number);

    if (whole <= type_to_real(type, type_lowest(type)))
        return type_lowest(type);
    if (whole >= type_to_real(type, type_highest(type)))
        return type_highest(type);
    return whole < 0 ? type_from_int(type, (int64_t)whole) : (uint64_t)whole;
}

uint64_t round_to_type(const Type *type, Real number, Rounding rounding)
{
    if (type->kind != TYPE_FLOAT)
        return round_to_integer(type, number, rounding);
    if (rounding == ROUND_TO_ZERO)
        rounding = number < 0 ? ROUND_UP : ROUND_DOWN;

    uint64_t nearest = type_from_real(type, number);
    if (rounding == ROUND_UP && type_to_real(type, nearest) < number)
        return type_at_place(type, type_place(type, nearest) + 1);
    if (rounding == ROUND_DOWN && type_to_real(type, nearest) > number)
        return type_at_place(type, type_place(type, nearest) - 1);
    return nearest;
}

Allowed allow_bits(const Type *type, uint64_t bits)
{
    if (type_is_nan(type, bits))
        return (Allowed){.least = UINT64_MAX, .greatest = 0, .may_be_nan = true, .due = bits};
    return (Allowed){type_place(type, bits), type_place(type, bits), .due = bits};
}

void allow_also(Allowed *allowed, Allowed other)
{
    allowed->least = MIN(allowed->least, other.least);
    allowed->greatest = MAX(allowed->greatest, other.greatest);
    allowed->may_be_nan |= other.may_be_nan;
}

void allow_zeros_below(Allowed *allowed, const Type *type, Real limit)
{
    if (type->kind != TYPE_FLOAT || allowed->least > allowed->greatest)
        return;
    Real least = type_to_real(type, type_at_place(type, allowed->least));
    Real greatest = type_to_real(type, type_at_place(type, allowed->greatest));
    if ((least <= 0 || least < limit) && (greatest >= 0 || greatest > -limit)) {
        allow_also(allowed, allow_bits(type, 0));
        allow_also(allowed, allow_bits(type, type_sign_bit(type)));
    }
}

Allowed allow_within(const Type *type, Real exact, Real error)
{
    Allowed allowed = allow_bits(type, round_to_type(type, exact, ROUND_NEAREST));

    if (!isfinite(exact) || error == 0)
        return allowed;
    uint64_t least = round_to_type(type, exact - error, ROUND_UP);
    uint64_t greatest = round_to_type(type, exact + error, ROUND_DOWN);
    allowed.least = MIN(allowed.least, type_place(type, least));
    allowed.greatest = MAX(allowed.greatest, type_place(type, greatest));
    if (type->kind != TYPE_FLOAT)
        return allowed;

    /* A result that is close enough may lie past the greatest float, and so overflow. */
    if (fabsl(exact) + error > type_to_real(type, type_max(type)))
        allow_also(&allowed, allow_bits(type, type_from_real(type, copysignl(INFINITY, exact))));
    allow_zeros_below(&allowed, type, 0);

    Real due = type_to_real(type, allowed.due);
    allowed.residue = isfinite(due) ? (double)((exact - due) / type_ulp(type, due)) : 0;
    allowed.ulps = (double)(error / type_ulp(type, exact));
    return allowed;
}

Allowed allow_ulps(const Type *type, Real exact, double ulps)
{
    Real error = ulps > 0 ? (ulps + REFERENCE_ERROR) * type_ulp(type, exact) : 0;
    Allowed allowed = allow_within(type, exact, error);
    allowed.ulps = ulps;
    return allowed;
}

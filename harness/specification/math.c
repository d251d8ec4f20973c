/* The math functions and the operators on floats, with the ULP bounds of the full profile. */
#include "specification/function.h"

#include <limits.h>
#include <math.h>

/* ---- Functions that C lacks, with the edge cases that OpenCL C prescribes ---- */

static Real of_acospi(Real x)
{
    return acosl(x) / M_PIl;
}
static Real of_asinpi(Real x)
{
    return asinl(x) / M_PIl;
}
static Real of_atanpi(Real x)
{
    return atanl(x) / M_PIl;
}
static Real of_atan2pi(Real y, Real x)
{
    return atan2l(y, x) / M_PIl;
}
static Real of_rsqrt(Real x)
{
    return 1 / sqrtl(x);
}
static Real of_recip(Real x)
{
    return 1 / x;
}

static Real of_sinpi(Real x)
{
    Real turn = remainderl(x, 2);
    if (fabsl(turn) > 0.5L)
        turn = copysignl(1, turn) - turn;
    return turn == 0 ? copysignl(0, x) : sinl(M_PIl * turn);
}

static Real of_cospi(Real x)
{
    return sinl(M_PIl * (0.5L - fabsl(remainderl(x, 2))));
}
static Real of_tanpi(Real x)
{
    return of_sinpi(x) / of_cospi(x);
}

static Real of_powr(Real x, Real y)
{
    if (x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y)))
        return NAN;
    return powl(fabsl(x), y);
}

static Real of_rootn(Real x, Real n)
{
    bool is_odd = fmodl(n, 2) != 0;
    if (n == 0 || (x < 0 && !is_odd))
        return NAN;
    return copysignl(powl(fabsl(x), 1 / n), is_odd ? x : 1);
}

static Real of_maxmag(Real x, Real y)
{
    if (fabsl(x) > fabsl(y))
        return x;
    return fabsl(y) > fabsl(x) ? y : fmaxl(x, y);
}

static Real of_minmag(Real x, Real y)
{
    if (fabsl(x) < fabsl(y))
        return x;
    return fabsl(y) < fabsl(x) ? y : fminl(x, y);
}

static Real of_ldexp(Real x, Real k)
{
    return ldexpl(x, (int)k);
}
static Real of_nan(Real code)
{
    return code * NAN;
}

static Real of_gamma_sign(Real x)
{
    return x > 0 || fmodl(floorl(x), 2) == 0 ? 1 : -1;
}

/* ---- Those that must be rounded once: a long double would round a double twice ---- */

static bool is_double(const Operands *o)
{
    return o->type == &type_double;
}

static Real of_add(const Operands *o)
{
    return is_double(o) ? (double)o->x + (double)o->y : o->x + o->y;
}
static Real of_subtract(const Operands *o)
{
    return is_double(o) ? (double)o->x - (double)o->y : o->x - o->y;
}
static Real of_multiply(const Operands *o)
{
    return is_double(o) ? (double)o->x * (double)o->y : o->x * o->y;
}
static Real of_divide(const Operands *o)
{
    return is_double(o) ? (double)o->x / (double)o->y : o->x / o->y;
}
static Real of_sqrt(const Operands *o)
{
    return is_double(o) ? sqrt((double)o->x) : sqrtl(o->x);
}
static Real of_fdim(const Operands *o)
{
    return o->x <= o->y ? 0 : of_subtract(o);
}

static Real of_fma(const Operands *o)
{
    if (is_double(o))
        return fma((double)o->x, (double)o->y, (double)o->z);
    return fmaf((float)o->x, (float)o->y, (float)o->z);
}

static Real of_nextafter(const Operands *o)
{
    if (is_double(o))
        return nextafter((double)o->x, (double)o->y);
    return nextafterf((float)o->x, (float)o->y);
}

/* Fused or not. */
static Real mad_error(const Operands *o, Real exact)
{
    return type_ulp(o->type, o->x * o->y) + type_ulp(o->type, exact);
}

/* ---- Those with two results ---- */

static Real of_fract(const Operands *o)
{
    Real below_one = type_to_real(o->type, type_from_real(o->type, 1) - 1);
    if (isnan(o->x))
        return NAN;
    if (o->x == 0 || isinf(o->x))
        return copysignl(0, o->x);
    return fminl(is_double(o) ? (double)o->x - floor((double)o->x) : o->x - floorl(o->x),
                 below_one);
}

static Real of_modf(Real x)
{
    return modfl(x, &(Real){0});
}
static Real of_frexp(Real x)
{
    return frexpl(x, &(int){0});
}
static Real of_frexp_exponent(Real x)
{
    return isfinite(x) && x != 0 ? logbl(x) + 1 : 0;
}
static Real of_ilogb(Real x)
{
    return isinf(x) ? INT_MAX : logbl(x);
}

/* Its lowest seven bits. */
static Real of_remquo_quotient(Real x, Real y)
{
    Real whole = fmodl(fabsl(x), 128 * fabsl(y)) - remainderl(fabsl(x), fabsl(y));
    return copysignl(fmodl(rintl(whole / fabsl(y)), 128), x / y);
}

/* ---- Where they are defined ---- */

static bool has_exponent(const Operands *o)
{
    return o->x != 0 && !isnan(o->x);
}
static bool has_quotient(const Operands *o)
{
    return isfinite(o->x) && isfinite(o->y) && o->y != 0;
}
static bool is_no_pole(const Operands *o)
{
    return isfinite(o->x) && (o->x > 0 || o->x != floorl(o->x));
}
static bool y_has_sign(const Operands *o)
{
    return !isnan(o->y);
}

/* ---- Where the result is prescribed ---- */

static bool x_is_infinite(const Operands *o)
{
    return isinf(o->x);
}
static bool is_on_axis_or_infinite(const Operands *o)
{
    return o->x == 0 || o->y == 0 || isinf(o->x) || isinf(o->y);
}
static bool y_is_zero(const Operands *o)
{
    return o->y == 0;
}
static bool is_trivial_power(const Operands *o)
{
    return o->y == 0 || o->x == 1 || (o->x == -1 && isinf(o->y));
}
static bool has_zero(const Operands *o)
{
    return o->x == 0 || o->y == 0;
}

static const Function math[] = {
    {"acos", "TT", .unary = acosl, .ulps = 4},
    {"acosh", "TT", .unary = acoshl, .ulps = 4},
    {"acospi", "TT", .unary = of_acospi, .ulps = 5},
    {"asin", "TT", .unary = asinl, .ulps = 4},
    {"asinh", "TT", .unary = asinhl, .ulps = 4},
    {"asinpi", "TT", .unary = of_asinpi, .ulps = 5},
    {"atan", "TT", .unary = atanl, .ulps = 5},
    {"atan2", "TTT", .binary = atan2l, .ulps = 6},
    {"atan2pi", "TTT", .binary = of_atan2pi, .ulps = 6, .is_prescribed = is_on_axis_or_infinite},
    {"atanh", "TT", .unary = atanhl, .ulps = 5},
    {"atanpi", "TT", .unary = of_atanpi, .ulps = 5, .is_prescribed = x_is_infinite},
    {"cbrt", "TT", .unary = cbrtl, .ulps = 2},
    {"cos", "TT", .unary = cosl, .ulps = 4},
    {"cosh", "TT", .unary = coshl, .ulps = 4},
    {"cospi", "TT", .unary = of_cospi, .ulps = 4},
    {"erf", "TT", .unary = erfl, .ulps = 16},
    {"erfc", "TT", .unary = erfcl, .ulps = 16, .is_prescribed = x_is_infinite},
    {"exp", "TT", .unary = expl, .ulps = 3},
    {"exp10", "TT", .unary = exp10l, .ulps = 3},
    {"exp2", "TT", .unary = exp2l, .ulps = 3},
    {"expm1", "TT", .unary = expm1l, .ulps = 3},
    {"hypot", "TTT", .binary = hypotl, .ulps = 4, .is_prescribed = has_zero},
    {"lgamma_r_sign", "IT", .unary = of_gamma_sign, .is_defined = is_no_pole,
     .code = "(lgamma_r(x, &k), k)"},
    {"log", "TT", .unary = logl, .ulps = 3},
    {"log10", "TT", .unary = log10l, .ulps = 3},
    {"log1p", "TT", .unary = log1pl, .ulps = 2},
    {"log2", "TT", .unary = log2l, .ulps = 3},
    {"pow", "TTT", .binary = powl, .ulps = 16, .is_prescribed = is_trivial_power},
    {"pown", "TTI", .binary = powl, .ulps = 16, .is_prescribed = y_is_zero},
    {"powr", "TTT", .binary = of_powr, .ulps = 16, .is_prescribed = is_trivial_power},
    {"rootn", "TTI", .binary = of_rootn, .ulps = 16},
    {"rsqrt", "TT", .unary = of_rsqrt, .ulps = 2},
    {"sin", "TT", .unary = sinl, .ulps = 4},
    {"sincos", "TT", .unary = sinl, .ulps = 4, .code = "sincos(x, &t)"},
    {"sincos_cosine", "TT", .unary = cosl, .ulps = 4, .code = "(sincos(x, &t), t)"},
    {"sinh", "TT", .unary = sinhl, .ulps = 4},
    {"sinpi", "TT", .unary = of_sinpi, .ulps = 4},
    {"tan", "TT", .unary = tanl, .ulps = 5},
    {"tanh", "TT", .unary = tanhl, .ulps = 5},
    {"tanpi", "TT", .unary = of_tanpi, .ulps = 6},
    {"tgamma", "TT", .unary = tgammal, .ulps = 16},
    {0},
};

static const Function exact_math[] = {
    {"add", "TTT", of_add, .code = "x + y"},
    {"subtract", "TTT", of_subtract, .code = "x - y"},
    {"multiply", "TTT", of_multiply, .code = "x * y"},
    {"divide", "TTT", of_divide, .ulps = 2.5, .exact_in_double = true, .code = "x / y"},
    {"sqrt", "TT", of_sqrt, .ulps = 3, .exact_in_double = true},
    {"ceil", "TT", .unary = ceill},
    {"copysign", "TTT", .binary = copysignl, .is_defined = y_has_sign},
    {"fabs", "TT", .unary = fabsl},
    {"fdim", "TTT", of_fdim},
    {"floor", "TT", .unary = floorl},
    {"fma", "TTTT", of_fma},
    {"fmax", "TTT", .binary = fmaxl, .either_zero = true},
    {"fmax_scalar", "TTt", .binary = fmaxl, .either_zero = true, .code = "fmax(x, y)"},
    {"fmin", "TTT", .binary = fminl, .either_zero = true},
    {"fmin_scalar", "TTt", .binary = fminl, .either_zero = true, .code = "fmin(x, y)"},
    {"fmod", "TTT", .binary = fmodl},
    {"fract", "TT", of_fract, .code = "fract(x, &t)"},
    {"fract_floor", "TT", .unary = floorl, .code = "(fract(x, &t), t)"},
    {"frexp", "TT", .unary = of_frexp, .code = "frexp(x, &k)"},
    {"frexp_exponent", "IT", .unary = of_frexp_exponent, .code = "(frexp(x, &k), k)"},
    {"ilogb", "IT", .unary = of_ilogb, .is_defined = has_exponent},
    {"ldexp", "TTI", .binary = of_ldexp},
    {"ldexp_scalar", "TTi", .binary = of_ldexp, .code = "ldexp(x, y)"},
    {"logb", "TT", .unary = logbl},
    {"mad", "TTTT", of_fma, .error = mad_error, .tame = true},
    {"maxmag", "TTT", .binary = of_maxmag, .either_zero = true},
    {"minmag", "TTT", .binary = of_minmag, .either_zero = true},
    {"modf", "TT", .unary = of_modf, .code = "modf(x, &t)"},
    {"modf_whole", "TT", .unary = truncl, .code = "(modf(x, &t), t)"},
    {"nan", "TU", .unary = of_nan},
    {"nextafter", "TTT", of_nextafter, .either_zero = true, .avoids_flushing = true},
    {"remainder", "TTT", .binary = remainderl},
    {"remquo", "TTT", .binary = remainderl, .code = "remquo(x, y, &k)"},
    {"remquo_quotient", "ITT", .binary = of_remquo_quotient, .is_defined = has_quotient,
     .code = "(remquo(x, y, &k), k % 128)"},
    {"rint", "TT", .unary = rintl},
    {"round", "TT", .unary = roundl},
    {"trunc", "TT", .unary = truncl},
    {0},
};

#define HALF_PRECISION .ulps = 8192, .tame = true, .either_zero = true

static const Function half_math[] = {
    {"half_cos", "TT", .unary = cosl, HALF_PRECISION},
    {"half_divide", "TTT", of_divide, HALF_PRECISION},
    {"half_exp", "TT", .unary = expl, HALF_PRECISION},
    {"half_exp10", "TT", .unary = exp10l, HALF_PRECISION},
    {"half_exp2", "TT", .unary = exp2l, HALF_PRECISION},
    {"half_log", "TT", .unary = logl, HALF_PRECISION},
    {"half_log10", "TT", .unary = log10l, HALF_PRECISION},
    {"half_log2", "TT", .unary = log2l, HALF_PRECISION},
    {"half_powr", "TTT", .binary = of_powr, HALF_PRECISION},
    {"half_recip", "TT", .unary = of_recip, HALF_PRECISION},
    {"half_rsqrt", "TT", .unary = of_rsqrt, HALF_PRECISION},
    {"half_sin", "TT", .unary = sinl, HALF_PRECISION},
    {"half_sqrt", "TT", .unary = sqrtl, HALF_PRECISION},
    {"half_tan", "TT", .unary = tanl, HALF_PRECISION},
    {0},
};

/* Mesa inlines each lane of each of these, and takes long over a kernel that has them all. */
const Family family_math = {math, TAKES_REALS, .most_lanes = 44};
const Family family_exact_math = {exact_math, TAKES_REALS};
const Family family_half_math = {half_math, TAKES_FLOAT};

#include "builtins/special.h"

#include <limits.h>

/* For x from -1 to 1. Reflecting it into the half around 0 is exact, and keeps the zeros sharp. */
static long double reduced_sin_pi(long double x)
{
    long double size = fabsl(x);
    return copysignl(sinl(M_PIl * fminl(size, 1 - size)), x);
}

static long double wide_sin_pi(double x)
{
    long double sine = reduced_sin_pi(remainder(x, 2));
    return sine == 0 ? copysign(0, x) : sine;
}

static long double wide_cos_pi(double x)
{
    return reduced_sin_pi(0.5L - fabs(remainder(x, 2)));
}

double sin_pi(double x)
{
    return (double)wide_sin_pi(x);
}

double cos_pi(double x)
{
    return (double)wide_cos_pi(x);
}

double tan_pi(double x)
{
    return (double)(wide_sin_pi(x) / wide_cos_pi(x));
}

/* powr() is exp(y * log(x)), so it has no answer where that product has none. */
double power_of_positive(double x, double y)
{
    return isnan(y * log(x)) ? NAN : pow(fabs(x), y);
}

double nth_root(double x, double n)
{
    if (n == 0)
        return NAN;

    double root = (double)powl(fabs(x), 1.0L / n);
    if (fmod(n, 2) != 0)
        return copysign(root, x);
    return x < 0 ? NAN : root;
}

/* The larger of the two in size if the direction is 1, and the smaller if it is -1. */
double by_magnitude(double x, double y, double direction)
{
    if (direction * fabs(x) > direction * fabs(y))
        return x;
    if (direction * fabs(y) > direction * fabs(x))
        return y;
    return direction > 0 ? larger(x, y) : smaller(x, y);
}

/* With clang's FP_ILOGB0 and FP_ILOGBNAN, which need not be the host's. */
double exponent_of(double x)
{
    if (x == 0)
        return INT_MIN;
    return isfinite(x) ? logb(x) : INT_MAX;
}

double fraction_of(double x, double below_one, double *whole_part)
{
    *whole_part = floor(x);
    if (isnan(x))
        return x;
    if (x == 0 || isinf(x))
        return copysign(0, x);
    return fmin(x - *whole_part, below_one);
}

double mantissa_of(double x, double *exponent)
{
    int power = 0;
    double mantissa = isfinite(x) ? frexp(x, &power) : x;

    *exponent = power;
    return mantissa;
}

double log_gamma(double x, double *sign)
{
    int sign_of_gamma;
    double result = lgamma_r(x, &sign_of_gamma);

    *sign = x <= 0 && x == floor(x) ? 0 : sign_of_gamma;
    return result;
}

/* OpenCL asks for seven bits of the quotient, where C promises three. */
double remainder_of(double x, double y, double *quotient)
{
    const int modulus = 1 << 7;
    /* With a denormal y, glibc's remainder() of doubles can give a zero the wrong sign. */
    double result = (double)remainderl(x, y);

    *quotient = 0;
    if (isnan(result))
        return result;

    long double divisor = fabs(y), rest = fmodl(fabs(x), modulus * divisor);
    long times = lrintl((rest - remainderl(rest, divisor)) / divisor) % modulus;
    *quotient = (double)(!signbit(x) == !signbit(y) ? times : -times);
    return result;
}

/* The math functions that libm lacks, or for which OpenCL asks more than C does. Those that round
 * along the way compute in long double, so that they are good enough for double too. */
#pragma once

#include <math.h>

/* fmax() and fmin() of libm may answer a signalling NaN with a NaN. OpenCL's never do. */
static inline double larger(double x, double y)
{
    return x < y || isnan(x) ? y : x;
}

static inline double smaller(double x, double y)
{
    return y < x || isnan(x) ? y : x;
}

double sin_pi(double x);
double cos_pi(double x);
double tan_pi(double x);
double power_of_positive(double x, double y);
double nth_root(double x, double n);
double by_magnitude(double x, double y, double direction);
double exponent_of(double x);

/* Each stores a second result. */
double fraction_of(double x, double below_one, double *whole_part);
double mantissa_of(double x, double *exponent);
double log_gamma(double x, double *sign);
double remainder_of(double x, double y, double *quotient);

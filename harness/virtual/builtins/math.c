/* The math, common and comparing functions of half, float and double. They work lane by lane, in
 * double, and the result is then rounded to its type. */
#include "builtins/family.h"
#include "builtins/special.h"

#include <math.h>

/* One lane of a call. */
typedef struct {
    double operands[3];
    Type type;               /* of the first operand */
    double second;           /* the result that goes through a pointer */
    const char *unspecified; /* set if OpenCL does not specify the result */
} Lane;

static double next_after(double x, double y, Type type)
{
    if (isnan(x) || isnan(y))
        return x + y;
    if (x == y)
        return y;
    if (x == 0)
        return copysign(real_of(1, type), y);

    bool grows = (x < y) == (x > 0);
    return real_of(bits_of(x, type) + (grows ? 1 : -1), type);
}

/* Rounding to double and then to float could differ from rounding once. For half it cannot. */
static double fused(double x, double y, double z, Type type)
{
    return type.size == sizeof(float) ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
}

static bool is_normal(double x, Type type)
{
    double least = type.size == 2 ? 0x1p-14 : type.size == 4 ? 0x1p-126 : 0x1p-1022;
    return isfinite(x) && fabs(x) >= least;
}

static double clamped(Lane *lane, double x, double least, double most)
{
    if (least > most)
        lane->unspecified = "clamp() with a minimum above its maximum";
    return smaller(larger(x, least), most);
}

static double smooth_step(Lane *lane, double from, double to, double x)
{
    if (from == to)
        lane->unspecified = "smoothstep() between equal edges";

    double t = fmin(fmax((x - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

/* A vector's lane is true with all of its bits. */
static double truth(const Lane *lane, bool holds)
{
    if (!holds)
        return 0;
    return lane->type.lanes > 1 ? -1 : 1;
}

/* The tables have the name, the number of operands, and the result. The operands are x, y and z. */

/* These come with the prefixes native_ and half_ too. */
#define QUICK_FUNCTIONS(X)                                                                         \
    X(cos, 1, cos(x))                                                                              \
    X(sin, 1, sin(x))                                                                              \
    X(tan, 1, tan(x))                                                                              \
    X(exp, 1, exp(x))                                                                              \
    X(exp2, 1, exp2(x))                                                                            \
    X(exp10, 1, exp10(x))                                                                          \
    X(log, 1, log(x))                                                                              \
    X(log2, 1, log2(x))                                                                            \
    X(log10, 1, log10(x))                                                                          \
    X(powr, 2, power_of_positive(x, y))                                                            \
    X(sqrt, 1, sqrt(x))                                                                            \
    X(rsqrt, 1, 1 / sqrt(x))                                                                       \
    X(divide, 2, x / y)                                                                            \
    X(recip, 1, 1 / x)

#define MATH_FUNCTIONS(X)                                                                          \
    X(acos, 1, acos(x))                                                                            \
    X(acosh, 1, acosh(x))                                                                          \
    X(acospi, 1, acos(x) / M_PI)                                                                   \
    X(asin, 1, asin(x))                                                                            \
    X(asinh, 1, asinh(x))                                                                          \
    X(asinpi, 1, asin(x) / M_PI)                                                                   \
    X(atan, 1, atan(x))                                                                            \
    X(atan2, 2, atan2(x, y))                                                                       \
    X(atan2pi, 2, atan2(x, y) / M_PI)                                                              \
    X(atanh, 1, atanh(x))                                                                          \
    X(atanpi, 1, atan(x) / M_PI)                                                                   \
    X(cbrt, 1, (double)cbrtl(x))                                                                   \
    X(ceil, 1, ceil(x))                                                                            \
    X(copysign, 2, copysign(x, y))                                                                 \
    X(cosh, 1, cosh(x))                                                                            \
    X(cospi, 1, cos_pi(x))                                                                         \
    X(erf, 1, erf(x))                                                                              \
    X(erfc, 1, erfc(x))                                                                            \
    X(expm1, 1, expm1(x))                                                                          \
    X(fabs, 1, fabs(x))                                                                            \
    X(fdim, 2, fdim(x, y))                                                                         \
    X(floor, 1, floor(x))                                                                          \
    X(fma, 3, fused(x, y, z, lane->type))                                                          \
    X(fmax, 2, larger(x, y))                                                                       \
    X(fmin, 2, smaller(x, y))                                                                      \
    X(fmod, 2, fmod(x, y))                                                                         \
    X(hypot, 2, hypot(x, y))                                                                       \
    X(ilogb, 1, exponent_of(x))                                                                    \
    X(ldexp, 2, ldexp(x, (int)y))                                                                  \
    X(lgamma, 1, log_gamma(x, &lane->second))                                                      \
    X(log1p, 1, log1p(x))                                                                          \
    X(logb, 1, logb(x))                                                                            \
    X(mad, 3, fused(x, y, z, lane->type))                                                          \
    X(maxmag, 2, by_magnitude(x, y, 1))                                                            \
    X(minmag, 2, by_magnitude(x, y, -1))                                                           \
    X(nan, 1, NAN)                                                                                 \
    X(nextafter, 2, next_after(x, y, lane->type))                                                  \
    X(pow, 2, pow(x, y))                                                                           \
    X(pown, 2, pow(x, y))                                                                          \
    X(remainder, 2, remainder_of(x, y, &(double){0}))                                              \
    X(rint, 1, rint(x))                                                                            \
    X(rootn, 2, nth_root(x, y))                                                                    \
    X(round, 1, round(x))                                                                          \
    X(sinh, 1, sinh(x))                                                                            \
    X(sinpi, 1, sin_pi(x))                                                                         \
    X(tanh, 1, tanh(x))                                                                            \
    X(tanpi, 1, tan_pi(x))                                                                         \
    X(tgamma, 1, tgamma(x))                                                                        \
    X(trunc, 1, trunc(x))

/* OpenCL leaves min() and max() of infinities and NaNs undefined, and mix() outside 0 to 1, and
 * smoothstep() with its edges reversed. But GPUs agree on these, and kernels rely on it. */
#define COMMON_FUNCTIONS(X)                                                                        \
    X(clamp, 3, clamped(lane, x, y, z))                                                            \
    X(degrees, 1, (180 / M_PI) * x)                                                                \
    X(radians, 1, (M_PI / 180) * x)                                                                \
    X(max, 2, larger(x, y))                                                                        \
    X(min, 2, smaller(x, y))                                                                       \
    X(mix, 3, x + (y - x) * z)                                                                     \
    X(sign, 1, isnan(x) ? 0 : copysign(x != 0, x))                                                 \
    X(smoothstep, 3, smooth_step(lane, x, y, z))                                                   \
    X(step, 2, y < x ? 0 : 1)

#define COMPARISONS(X)                                                                             \
    X(isequal, 2, truth(lane, x == y))                                                             \
    X(isnotequal, 2, truth(lane, x != y))                                                          \
    X(isgreater, 2, truth(lane, x > y))                                                            \
    X(isgreaterequal, 2, truth(lane, x >= y))                                                      \
    X(isless, 2, truth(lane, x < y))                                                               \
    X(islessequal, 2, truth(lane, x <= y))                                                         \
    X(islessgreater, 2, truth(lane, islessgreater(x, y)))                                          \
    X(isordered, 2, truth(lane, !isunordered(x, y)))                                               \
    X(isunordered, 2, truth(lane, isunordered(x, y)))                                              \
    X(isfinite, 1, truth(lane, isfinite(x)))                                                       \
    X(isinf, 1, truth(lane, isinf(x)))                                                             \
    X(isnan, 1, truth(lane, isnan(x)))                                                             \
    X(isnormal, 1, truth(lane, is_normal(x, lane->type)))                                          \
    X(signbit, 1, truth(lane, signbit(x)))

/* After their operands, these have a pointer for a second result. */
#define FUNCTIONS_OF_TWO_RESULTS(X)                                                                \
    X(fract, 1, fraction_of(x, next_after(1, 0, lane->type), &lane->second))                       \
    X(frexp, 1, mantissa_of(x, &lane->second))                                                     \
    X(lgamma_r, 1, log_gamma(x, &lane->second))                                                    \
    X(modf, 1, modf(x, &lane->second))                                                             \
    X(remquo, 2, remainder_of(x, y, &lane->second))                                                \
    X(sincos, 1, (lane->second = cos(x), sin(x)))

INLINE void run_lanes(const Builtin *call, Value *values, unsigned operand_count,
                      double (*compute)(Lane *lane))
{
    bool has_second = call->operand_count > operand_count;
    Type type = call->types[0], second_type = call->types[call->operand_count];
    Value second;

    for (unsigned i = 0; i < type.lanes; i++) {
        Lane lane = {.type = call->types[1]};
        uint64_t unwritten = 0;

        for (unsigned n = 1; n <= operand_count; n++) {
            Word word = get_lane(&values[n], call->types[n], i);
            lane.operands[n - 1] = real_of(word.bits, call->types[n]);
            unwritten |= word.unwritten;
        }
        Word result = whole(bits_of(compute(&lane), type), unwritten);
        if (lane.unspecified && !unwritten)
            result = unspecified(call, result.bits, lane.unspecified);
        set_lane(values, type, i, result);
        if (has_second)
            set_lane(&second, second_type, i, whole(bits_of(lane.second, second_type), unwritten));
    }
    if (has_second)
        write_through(call, operand(call, values, call->operand_count), second_type, &second);
}

#define DEFINE(name, operand_count, result)                                                        \
    static double compute_##name(Lane *lane)                                                       \
    {                                                                                              \
        UNUSED double x = lane->operands[0], y = lane->operands[1], z = lane->operands[2];         \
        return result;                                                                             \
    }                                                                                              \
    static void run_##name(const Builtin *call, Value *values)                                     \
    {                                                                                              \
        run_lanes(call, values, operand_count, compute_##name);                                    \
    }
QUICK_FUNCTIONS(DEFINE)
MATH_FUNCTIONS(DEFINE)
COMMON_FUNCTIONS(DEFINE)
COMPARISONS(DEFINE)
FUNCTIONS_OF_TWO_RESULTS(DEFINE)

#define ROW(name, operand_count, result) {#name, operand_count, run_##name},
#define QUICK_ROWS(name, operand_count, result)                                                    \
    {"native_" #name, operand_count, run_##name}, {"half_" #name, operand_count, run_##name},
#define ROW_WITH_POINTER(name, operand_count, result)                                              \
    {#name, (operand_count) + 1, run_##name,                                                       \
     .effects.written_operands = WRITES((operand_count) + 1)},

/* clang-format off */
static const Function functions[] = {
    QUICK_FUNCTIONS(ROW)
    QUICK_FUNCTIONS(QUICK_ROWS)
    MATH_FUNCTIONS(ROW)
    COMMON_FUNCTIONS(ROW)
    COMPARISONS(ROW)
    FUNCTIONS_OF_TWO_RESULTS(ROW_WITH_POINTER)
};
/* clang-format on */

Builtin *bind_math(const Builtin *draft, const CallSite *site UNUSED)
{
    return BIND_FROM(draft, functions);
}

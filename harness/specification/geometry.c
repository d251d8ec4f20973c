/* The common and the geometric functions, with the error bounds of OpenCL C 3.0. */
#include "specification/function.h"

#include <math.h>

/* ---- Common functions ---- */

static Real of_clamp(const Operands *o)
{
    return fminl(fmaxl(o->x, o->y), o->z);
}
static Real of_degrees(Real x)
{
    return x * 180 / M_PIl;
}
static Real of_radians(Real x)
{
    return x * M_PIl / 180;
}
static Real of_mix(const Operands *o)
{
    return o->x + (o->y - o->x) * o->z;
}
static Real of_step(Real edge, Real x)
{
    return x < edge ? 0 : 1;
}

static Real of_sign(Real x)
{
    if (isnan(x))
        return 0;
    return x == 0 ? x : copysignl(1, x);
}

static Real of_smoothstep(const Operands *o)
{
    Real t = fminl(fmaxl((o->z - o->x) / (o->y - o->x), 0), 1);
    return t * t * (3 - 2 * t);
}

static Real mix_error(G_GNUC_UNUSED const Operands *o, G_GNUC_UNUSED Real exact)
{
    return 1e-3L;
}
static Real smoothstep_error(G_GNUC_UNUSED const Operands *o, G_GNUC_UNUSED Real exact)
{
    return 1e-5L;
}

static bool are_finite(const Operands *o)
{
    return isfinite(o->x) && isfinite(o->y);
}
static bool has_range(const Operands *o)
{
    return o->y <= o->z;
}
static bool has_share(const Operands *o)
{
    return o->z >= 0 && o->z <= 1;
}
static bool has_edges(const Operands *o)
{
    return o->x < o->y;
}

static const Function common[] = {
    {"clamp", "TTTT", of_clamp, .is_defined = has_range, .either_zero = true},
    {"clamp_scalar", "TTtt", of_clamp, .is_defined = has_range, .either_zero = true,
     .code = "clamp(x, y, z)"},
    {"degrees", "TT", .unary = of_degrees, .ulps = 2},
    {"max", "TTT", .binary = fmaxl, .is_defined = are_finite, .either_zero = true},
    {"max_scalar", "TTt", .binary = fmaxl, .is_defined = are_finite, .either_zero = true,
     .code = "max(x, y)"},
    {"min", "TTT", .binary = fminl, .is_defined = are_finite, .either_zero = true},
    {"min_scalar", "TTt", .binary = fminl, .is_defined = are_finite, .either_zero = true,
     .code = "min(x, y)"},
    {"mix", "TTTT", of_mix, .error = mix_error, .is_defined = has_share, .tame = true},
    {"mix_scalar", "TTTt", of_mix, .error = mix_error, .is_defined = has_share, .tame = true,
     .code = "mix(x, y, z)"},
    {"radians", "TT", .unary = of_radians, .ulps = 2},
    {"sign", "TT", .unary = of_sign},
    {"smoothstep", "TTTT", of_smoothstep, .error = smoothstep_error, .is_defined = has_edges,
     .tame = true},
    {"smoothstep_scalar", "TttT", of_smoothstep, .error = smoothstep_error, .is_defined = has_edges,
     .tame = true, .code = "smoothstep(x, y, z)"},
    {"step", "TTT", .binary = of_step},
    {"step_scalar", "TtT", .binary = of_step, .code = "step(x, y)"},
    {0},
};

/* ---- Geometric functions ---- */

static Real of_dot(const Operands *o)
{
    Real sum = 0;
    for (unsigned lane = 0; lane < o->lanes; lane++)
        sum += o->vectors[0][lane] * o->vectors[1][lane];
    return sum;
}

static Real of_cross(const Operands *o)
{
    unsigned next = (o->lane + 1) % 3;
    unsigned last = (o->lane + 2) % 3;
    if (o->lane == 3)
        return 0;
    return o->vectors[0][next] * o->vectors[1][last] - o->vectors[0][last] * o->vectors[1][next];
}

/* An operand that is not there is 0, so this is the length too. */
static Real of_distance(const Operands *o)
{
    Real distance = 0;
    for (unsigned lane = 0; lane < o->lanes; lane++)
        distance = hypotl(distance, o->vectors[0][lane] - o->vectors[1][lane]);
    return distance;
}

static Real of_normalize(const Operands *o)
{
    Real length = of_distance(o);
    return length == 0 ? o->x : o->x / length;
}

/* The square of the greatest lane, times the type's epsilon. */
static Real product_error(const Operands *o)
{
    Real greatest = 0;
    for (unsigned lane = 0; lane < o->lanes; lane++)
        greatest = fmaxl(greatest, fmaxl(fabsl(o->vectors[0][lane]), fabsl(o->vectors[1][lane])));
    return greatest * greatest * type_ulp(o->type, 1);
}

static Real dot_error(const Operands *o, G_GNUC_UNUSED Real exact)
{
    return product_error(o) * (2 * o->lanes - 1);
}
/* A fourth lane must be 0. */
static Real cross_error(const Operands *o, G_GNUC_UNUSED Real exact)
{
    return o->lane < 3 ? product_error(o) * 3 : 0;
}

static Real ulps_by_type(const Operands *o, Real exact, Real in_float, Real in_double)
{
    return (o->type == &type_float ? in_float : in_double) * type_ulp(o->type, exact);
}

static Real length_error(const Operands *o, Real exact)
{
    return ulps_by_type(o, exact, 2.75L + 0.5L * o->lanes, 5.5L + o->lanes);
}
static Real distance_error(const Operands *o, Real exact)
{
    return ulps_by_type(o, exact, 2.5L + 2 * o->lanes, 5.5L + 2 * o->lanes);
}
static Real normalize_error(const Operands *o, Real exact)
{
    return ulps_by_type(o, exact, 2 + o->lanes, 4.5L + o->lanes);
}
static Real fast_length_error(const Operands *o, Real exact)
{
    return (8191.5L + o->lanes) * type_ulp(o->type, exact);
}
static Real fast_distance_error(const Operands *o, Real exact)
{
    return (8191.5L + 2 * o->lanes) * type_ulp(o->type, exact);
}
static Real fast_normalize_error(const Operands *o, Real exact)
{
    return (8192 + o->lanes) * type_ulp(o->type, exact);
}

static bool has_finite_lanes(const Operands *o)
{
    return isfinite(of_distance(o));
}

/* A lane that is far smaller than the length may underflow on the way. */
static bool has_direction(const Operands *o)
{
    return has_finite_lanes(o) && (o->x == 0 || fabsl(of_normalize(o)) > 0x1p-40L);
}

static bool is_short(VectorType type)
{
    return type.lanes <= 4;
}
static bool is_spatial(VectorType type)
{
    return type.lanes == 3 || type.lanes == 4;
}

#define GEOMETRIC .mixes_lanes = true, .either_zero = true
#define FAST .takes = TAKES_FLOAT, .exists = is_short, .tame = true

static const Function geometric[] = {
    {"cross", "TTT", of_cross, .error = cross_error, .exists = is_spatial, .tame = true, GEOMETRIC},
    {"distance", "tTT", of_distance, .error = distance_error, .exists = is_short,
     .is_defined = has_finite_lanes, GEOMETRIC},
    {"dot", "tTT", of_dot, .error = dot_error, .exists = is_short, .tame = true, GEOMETRIC},
    {"length", "tT", of_distance, .error = length_error, .exists = is_short,
     .is_defined = has_finite_lanes, GEOMETRIC},
    {"normalize", "TT", of_normalize, .error = normalize_error, .exists = is_short,
     .is_defined = has_direction, GEOMETRIC},
    {"fast_distance", "tTT", of_distance, .error = fast_distance_error, FAST, GEOMETRIC},
    {"fast_length", "tT", of_distance, .error = fast_length_error, FAST, GEOMETRIC},
    {"fast_normalize", "TT", of_normalize, .error = fast_normalize_error, FAST, GEOMETRIC},
    {0},
};

const Family family_common = {common, TAKES_REALS};
const Family family_geometric = {geometric, TAKES_REALS};

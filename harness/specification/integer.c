/* The integer functions and operators. A result that is past its type saturates when it is
 * stored, so those that wrap say so. */
#include "specification/function.h"

#include <math.h>

typedef __int128 Wide;
typedef unsigned __int128 UnsignedWide;

static unsigned width_of(const Operands *o)
{
    return 8 * o->type->size;
}
static uint64_t bits_of_x(const Operands *o)
{
    return o->bits[0][o->lane];
}
static Real wrapped(const Operands *o, UnsignedWide bits)
{
    return type_to_real(o->result, (uint64_t)bits & type_mask(o->result));
}

/* Modulo 2^128. */
static UnsignedWide product_of(const Operands *o)
{
    return (UnsignedWide)(Wide)o->x * (UnsignedWide)(Wide)o->y;
}

static Real of_abs_diff(Real x, Real y)
{
    return fabsl(x - y);
}
static Real of_add_sat(Real x, Real y)
{
    return x + y;
}
static Real of_sub_sat(Real x, Real y)
{
    return x - y;
}
static Real of_hadd(const Operands *o)
{
    return (Real)(((Wide)o->x + (Wide)o->y) >> 1);
}
static Real of_rhadd(const Operands *o)
{
    return (Real)(((Wide)o->x + (Wide)o->y + 1) >> 1);
}
static Real of_clamp(const Operands *o)
{
    return fminl(fmaxl(o->x, o->y), o->z);
}
static Real of_mul_hi(const Operands *o)
{
    return wrapped(o, product_of(o) >> width_of(o));
}
static Real of_mad_hi(const Operands *o)
{
    return wrapped(o, (UnsignedWide)((Wide)of_mul_hi(o) + (Wide)o->z));
}
static Real of_multiply(const Operands *o)
{
    return wrapped(o, product_of(o));
}
static Real of_mad24(const Operands *o)
{
    return wrapped(o, product_of(o) + (UnsignedWide)(Wide)o->z);
}
static Real of_mad_sat(const Operands *o)
{
    return fmal(o->x, o->y, o->z);
}
static Real of_popcount(const Operands *o)
{
    return __builtin_popcountll(bits_of_x(o));
}
static Real of_clz(const Operands *o)
{
    return bits_of_x(o) ? width_of(o) + __builtin_clzll(bits_of_x(o)) - 64 : width_of(o);
}
static Real of_ctz(const Operands *o)
{
    return bits_of_x(o) ? (unsigned)__builtin_ctzll(bits_of_x(o)) : width_of(o);
}
static Real of_upsample(const Operands *o)
{
    return ldexpl(o->x, (int)width_of(o)) + o->y;
}
static Real of_quotient(Real x, Real y)
{
    return (x - fmodl(x, y)) / y;
}

static Real of_rotate(const Operands *o)
{
    UnsignedWide shifted = (UnsignedWide)bits_of_x(o) << o->bits[1][o->lane] % width_of(o);
    return wrapped(o, shifted | shifted >> width_of(o));
}

/* A short scalar is promoted to an int first. */
static unsigned shift_of(const Operands *o)
{
    unsigned width = o->lanes == 1 ? MAX(width_of(o), 32) : width_of(o);
    return (unsigned)(o->bits[1][o->lane] % width);
}

static Real of_shift_left(const Operands *o)
{
    return wrapped(o, (UnsignedWide)bits_of_x(o) << shift_of(o));
}
static Real of_shift_right(const Operands *o)
{
    return (Real)((Wide)o->x >> shift_of(o));
}

/* ---- Where they are defined ---- */

/* Whether a signed operation with this result stays within its type. */
static bool fits(const Operands *o, Real number)
{
    Real limit = ldexpl(1, (int)width_of(o) - 1);
    return o->type->kind == TYPE_UNSIGNED || (number >= -limit && number < limit);
}

static bool fits_24_bits(const Operands *o, Real number)
{
    return o->type->kind == TYPE_UNSIGNED ? number < 0x1p24L
                                          : number >= -0x1p23L && number < 0x1p23L;
}

static bool has_range(const Operands *o)
{
    return o->y <= o->z;
}
static bool can_divide(const Operands *o)
{
    return o->y != 0 && fits(o, of_quotient(o->x, o->y));
}
static bool can_add_high(const Operands *o)
{
    return fits(o, of_mul_hi(o) + o->z);
}

/* Two scalar ushorts are multiplied as ints. */
static bool can_multiply(const Operands *o)
{
    return fits(o, o->x * o->y) && (o->type != &type_ushort || o->x * o->y <= INT32_MAX);
}

static bool can_multiply_24(const Operands *o)
{
    return fits_24_bits(o, o->x) && fits_24_bits(o, o->y) && fits(o, o->x * o->y) &&
           fits(o, o->x * o->y + o->z);
}

static bool has_32_bits(VectorType type)
{
    return type.scalar->size == 4;
}
static bool has_wider(VectorType type)
{
    return type.scalar->size < 8;
}

static const Function integer[] = {
    {"abs", "UT", .unary = fabsl},
    {"abs_diff", "UTT", .binary = of_abs_diff},
    {"add_sat", "TTT", .binary = of_add_sat},
    {"clamp", "TTTT", of_clamp, .is_defined = has_range},
    {"clamp_scalar", "TTtt", of_clamp, .is_defined = has_range, .code = "clamp(x, y, z)"},
    {"clz", "TT", of_clz},
    {"hadd", "TTT", of_hadd},
    {"mad24", "TTTT", of_mad24, .exists = has_32_bits, .is_defined = can_multiply_24},
    {"mad_hi", "TTTT", of_mad_hi, .is_defined = can_add_high},
    {"mad_sat", "TTTT", of_mad_sat},
    {"max", "TTT", .binary = fmaxl},
    {"max_scalar", "TTt", .binary = fmaxl, .code = "max(x, y)"},
    {"min", "TTT", .binary = fminl},
    {"min_scalar", "TTt", .binary = fminl, .code = "min(x, y)"},
    {"mul24", "TTT", of_multiply, .exists = has_32_bits, .is_defined = can_multiply_24},
    {"mul_hi", "TTT", of_mul_hi},
    {"popcount", "TT", of_popcount},
    {"rhadd", "TTT", of_rhadd},
    {"rotate", "TTT", of_rotate},
    {"sub_sat", "TTT", .binary = of_sub_sat},
    {"upsample", "WTU", of_upsample, .exists = has_wider},
    {"multiply", "TTT", of_multiply, .is_defined = can_multiply, .code = "x * y"},
    {"divide", "TTT", .binary = of_quotient, .is_defined = can_divide, .code = "x / y"},
    {"modulo", "TTT", .binary = fmodl, .is_defined = can_divide, .code = "x % y"},
    {"shift_left", "TTT", of_shift_left, .code = "x << y"},
    {"shift_right", "TTT", of_shift_right, .code = "x >> y"},
    {0},
};

static const Function integer_2[] = {{"ctz", "TT", of_ctz}, {0}};

const Family family_integer = {integer, TAKES_INTEGERS};
const Family family_integer_2 = {integer_2, TAKES_INTEGERS, .needs_c_2 = true};

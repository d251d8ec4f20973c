/* Draws operands: first the edge values, and then random ones of several kinds. */
#include "core/random.h"
#include "specification/function.h"

#include <math.h>

enum {
    EDGES = 24, /* every pair of them is tried */
    EDGE_SAMPLES = EDGES * EDGES,
};

/* From 0 up to, but not including, 1. */
static Real fraction(uint64_t random)
{
    return ldexpl((Real)random, -64);
}

static uint64_t float_edge(const Type *type, unsigned index)
{
    uint64_t least_normal = type_from_real(type, type_least_normal(type));
    const uint64_t sizes[EDGES / 2] = {
        0,
        type_from_real(type, 1),
        type_highest(type),
        type_from_real(type, NAN),
        1, /* the least denormal */
        least_normal - 1,
        least_normal,
        type_max(type),
        type_from_real(type, 0.5L),
        type_from_real(type, 2),
        type_from_real(type, 2.5L),
        type_from_real(type, 3),
    };
    return sizes[index / 2] | (index % 2 ? type_sign_bit(type) : 0);
}

static uint64_t integer_edge(const Type *type, unsigned index)
{
    uint64_t sign = type_sign_bit(type);
    uint64_t width = UINT64_C(8) * type->size;
    uint64_t root = UINT64_C(1) << width / 2;
    const uint64_t values[EDGES / 2] = {0,         1,     2,        3,    sign,     sign + 1,
                                        width - 1, width, root - 1, root, sign / 2, UINT64_MAX / 3};
    return (index % 2 ? ~values[index / 2] : values[index / 2]) & type_mask(type);
}

/* Where a conversion saturates or ties, a result overflows, or an argument is hard to reduce. */
static Real landmark(uint64_t random)
{
    static const Real marks[] = {0.5L,       1,        1.5L,    127.5L,    128.5L,   255.5L,
                                 32767.5L,   32768.5L, 65504,   65520,     65535.5L, 0x1p-14L,
                                 0x1p-24L,   0x1p-25L, 0x1p22L, 0x1p23L,   0x1p24L,  0x1p31L,
                                 0x1p32L,    0x1p51L,  0x1p52L, 0x1p53L,   0x1p63L,  0x1p64L,
                                 M_PI_4l,    M_PI_2l,  M_PIl,   88.7228L,  103.3L,   128,
                                 709.78271L, 744.5L,   1024,    0x1p-126L, 0x1p128L, 0x1p-149L};
    return marks[random % G_N_ELEMENTS(marks)];
}

static uint64_t random_float(const Type *type, uint64_t kind, uint64_t a, uint64_t b)
{
    uint64_t infinity = type_highest(type);
    uint64_t step = b % 3;

    switch (kind % 8) {
    case 0:
        return float_edge(type, a % EDGES);
    case 1: /* any finite one */
        return a % infinity;
    case 2: /* a denormal of any length */
        return (a % type_from_real(type, type_least_normal(type))) >> b % (type->precision - 1);
    case 3:
        return MIN(MAX(type_from_real(type, landmark(a)), 1) + step - 1, infinity);
    case 4:
        return type_from_real(type, (Real)(a % 80) / 4);
    case 5: { /* at or next to the middle between two values of a narrower type */
        int digits = (int)(b / 3 % 2 ? type_half.precision : type_float.precision);
        Real tie = ldexpl(floorl(ldexpl(1 + fraction(a), digits - 1)) + 0.5L, 1 - digits);
        return MIN(type_from_real(type, ldexpl(tie, (int)(b / 6 % 24) - 12)) + step - 1, infinity);
    }
    case 6:
        return type_from_real(type, fraction(a));
    default:
        return type_from_real(type, ldexpl(1 + fraction(a), (int)(b % 24) - 12));
    }
}

static uint64_t random_integer(const Type *type, uint64_t kind, uint64_t a, uint64_t b)
{
    unsigned width = 8 * type->size;

    switch (kind % 6) {
    case 0:
        return integer_edge(type, a % EDGES);
    case 1:
        return a % 40;
    case 2: /* of any length */
        return (a & type_mask(type)) >> b % width;
    case 3:
        return (UINT64_C(1) << a % width) + b % 3 - 1;
    case 4: { /* at or next to the middle between two floats or two doubles */
        uint64_t top = UINT64_C(1) << (width - 1 - a % 8);
        unsigned digits = a / 8 % 2 ? type_float.precision : type_double.precision;
        return top + (top >> digits) * (a / 16 % 2 ? 1 : 3) + b % 3 - 1;
    }
    default:
        return a;
    }
}

uint64_t draw_operand(Draw draw, const Type *type, unsigned index)
{
    uint64_t stream = random_at(random_at(random_at(draw.seed, draw.sample), draw.attempt), index);
    uint64_t kind = random_at(stream, 0);
    uint64_t a = random_at(stream, 1);
    uint64_t b = random_at(stream, 2);
    bool negative = random_at(stream, 3) % 2;
    bool is_float = type->kind == TYPE_FLOAT;

    if (draw.tame && is_float) {
        Real size = kind % 4 ? ldexpl(1 + fraction(a), (int)(b % 8) - 5) : (Real)(a % 5) / 2;
        return type_from_real(type, negative ? -size : size);
    }
    if (!draw.attempt && draw.sample < EDGE_SAMPLES && index < 2) {
        unsigned edge = (unsigned)(index ? draw.sample / EDGES : draw.sample % EDGES);
        return is_float ? float_edge(type, edge) : integer_edge(type, edge);
    }
    if (is_float)
        return random_float(type, kind, a, b) | (negative ? type_sign_bit(type) : 0);
    uint64_t bits = random_integer(type, kind, a, b);
    return (negative ? 0 - bits : bits) & type_mask(type);
}

/* Comparisons, and the functions that choose among bits or lanes. */
#include "specification/function.h"

#include <math.h>

/* A vector has all bits set where a scalar has 1. */
static Real truth(const Operands *o, bool holds)
{
    if (!holds)
        return 0;
    return o->lanes > 1 ? -1 : 1;
}

static Real of_equal(const Operands *o)
{
    return truth(o, o->x == o->y);
}
static Real of_not_equal(const Operands *o)
{
    return truth(o, o->x != o->y);
}
static Real of_greater(const Operands *o)
{
    return truth(o, o->x > o->y);
}
static Real of_greater_equal(const Operands *o)
{
    return truth(o, o->x >= o->y);
}
static Real of_less(const Operands *o)
{
    return truth(o, o->x < o->y);
}
static Real of_less_equal(const Operands *o)
{
    return truth(o, o->x <= o->y);
}
static Real of_less_greater(const Operands *o)
{
    return truth(o, islessgreater(o->x, o->y));
}
static Real of_ordered(const Operands *o)
{
    return truth(o, !isunordered(o->x, o->y));
}
static Real of_unordered(const Operands *o)
{
    return truth(o, isunordered(o->x, o->y));
}
static Real of_isfinite(const Operands *o)
{
    return truth(o, isfinite(o->x));
}
static Real of_isinf(const Operands *o)
{
    return truth(o, isinf(o->x));
}
static Real of_isnan(const Operands *o)
{
    return truth(o, isnan(o->x));
}
static Real of_isnormal(const Operands *o)
{
    return truth(o, isfinite(o->x) && fabsl(o->x) >= type_least_normal(o->type));
}
static Real of_signbit(const Operands *o)
{
    return truth(o, o->bits[0][o->lane] & type_sign_bit(o->type));
}

static const Function relational[] = {
    {"isequal", "BTT", of_equal},
    {"isnotequal", "BTT", of_not_equal},
    {"isgreater", "BTT", of_greater},
    {"isgreaterequal", "BTT", of_greater_equal},
    {"isless", "BTT", of_less},
    {"islessequal", "BTT", of_less_equal},
    {"islessgreater", "BTT", of_less_greater},
    {"isordered", "BTT", of_ordered},
    {"isunordered", "BTT", of_unordered},
    {"isfinite", "BT", of_isfinite},
    {"isinf", "BT", of_isinf},
    {"isnan", "BT", of_isnan},
    {"isnormal", "BT", of_isnormal},
    {"signbit", "BT", of_signbit},
    {0},
};

static unsigned count_negative(const Operands *o)
{
    unsigned count = 0;
    for (unsigned lane = 0; lane < o->lanes; lane++)
        count += o->vectors[0][lane] < 0;
    return count;
}

static Real of_any(const Operands *o)
{
    return count_negative(o) > 0;
}
static Real of_all(const Operands *o)
{
    return count_negative(o) == o->lanes;
}

static Real of_bitselect(const Operands *o)
{
    uint64_t mask = o->bits[2][o->lane];
    return type_to_real(o->type, (o->bits[0][o->lane] & ~mask) | (o->bits[1][o->lane] & mask));
}

/* A vector goes by the top bit of each lane. */
static Real of_select(const Operands *o)
{
    uint64_t mask = o->lanes > 1 ? type_sign_bit(o->type) : UINT64_MAX;
    return o->bits[2][o->lane] & mask ? o->y : o->x;
}

static Real of_shuffle(const Operands *o)
{
    return o->vectors[0][o->bits[1][o->lane] % o->lanes];
}
static Real of_shuffle_widening(const Operands *o)
{
    return o->vectors[0][o->bits[1][o->lane] % (o->lanes / 2)];
}

static Real of_shuffle2(const Operands *o)
{
    uint64_t index = o->bits[2][o->lane];
    return o->vectors[index / o->lanes % 2][index % o->lanes];
}

static bool can_shuffle(VectorType type)
{
    return type.lanes == 2 || type.lanes >= 4;
}
static bool has_halves(VectorType type)
{
    return type.lanes >= 4;
}

static const Function selection[] = {
    {"equal", "BTT", of_equal, .code = "x == y"},
    {"not_equal", "BTT", of_not_equal, .code = "x != y"},
    {"less", "BTT", of_less, .code = "x < y"},
    {"greater_equal", "BTT", of_greater_equal, .code = "x >= y"},
    {"any", "iT", of_any, .takes = TAKES_SIGNED, .mixes_lanes = true},
    {"all", "iT", of_all, .takes = TAKES_SIGNED, .mixes_lanes = true},
    {"bitselect", "TTTT", of_bitselect, .avoids_flushing = true},
    {"select", "TTTS", of_select},
    {"select_unsigned", "TTTU", of_select, .code = "select(x, y, z)"},
    {"conditional", "TTTS", of_select, .code = "z ? y : x"},
    {"shuffle", "TTU", of_shuffle, .exists = can_shuffle, .mixes_lanes = true},
    {"shuffle_widening", "TTU", of_shuffle_widening, .exists = has_halves, .mixes_lanes = true,
     .code = "shuffle(x.lo, y)"},
    {"shuffle2", "TTTU", of_shuffle2, .exists = can_shuffle, .mixes_lanes = true},
    {0},
};

const Family family_relational = {relational, TAKES_REALS};
const Family family_selection = {selection, TAKES_INTEGERS | TAKES_REALS};

/* convert_TYPE[N][_sat][_ROUNDING](). */
#include "builtins/rounding.h"

#include <math.h>

typedef struct {
    Builtin call;
    Rounding rounding;
    bool saturates;
} Conversion;

Rounding read_rounding(const char **name, Rounding usual)
{
    static const char *const suffixes[] = {[ROUND_TO_EVEN] = "_rte",
                                           [ROUND_TO_ZERO] = "_rtz",
                                           [ROUND_UP] = "_rtp",
                                           [ROUND_DOWN] = "_rtn"};

    for (Rounding rounding = 0; rounding < COUNT_OF(suffixes); rounding++) {
        if (skip(name, suffixes[rounding]))
            return rounding;
    }
    return usual;
}

uint64_t round_to_type(long double number, Type type, Rounding rounding)
{
    uint64_t bits = bits_of(type.size == sizeof(float) ? (float)number : (double)number, type);
    if (rounding == ROUND_TO_EVEN)
        return bits;

    /* If the nearest value is on the wrong side, its neighbour is right. The bits count upward with
     * the magnitude, and infinity comes right after the largest number. */
    long double nearest = fabs(real_of(bits, type));
    bool is_away_from_zero = rounding == (number > 0 ? ROUND_UP : ROUND_DOWN);
    if (is_away_from_zero)
        return nearest < fabsl(number) ? bits + 1 : bits;
    return nearest > fabsl(number) ? bits - 1 : bits;
}

static double round_to_whole(double number, Rounding rounding)
{
    switch (rounding) {
    case ROUND_TO_EVEN:
        return rint(number);
    case ROUND_UP:
        return ceil(number);
    case ROUND_DOWN:
        return floor(number);
    default:
        return trunc(number);
    }
}

static Word integer_to_integer(const Conversion *conversion, Word word, Type from, Type to)
{
    Wide number = integer_of(word.bits, from);

    if (conversion->saturates)
        return whole(saturate(number, to), word.unwritten);
    return (Word){number, integer_of(word.unwritten, from)};
}

static Word real_to_integer(const Conversion *conversion, Word word, Type from, Type to)
{
    const double beyond_all = 0x1p65;
    double real = round_to_whole(real_of(word.bits, from), conversion->rounding);
    Wide number = 0;

    if (fabs(real) < 0x1p63)
        number = (int64_t)real;
    else if (!isnan(real))
        number = (Wide)fmin(fmax(real, -beyond_all), beyond_all);

    Wide result = saturate(number, to);
    if (conversion->saturates || word.unwritten || (result == number && !isnan(real)))
        return whole(result, word.unwritten);
    return unspecified(&conversion->call, result,
                       "a conversion without _sat of a float that its integer type cannot hold");
}

static Word to_real(const Conversion *conversion, Word word, Type from, Type to)
{
    bool is_long = from.kind != KIND_FLOAT && from.size == sizeof(int64_t);

    if (!is_long && conversion->rounding == ROUND_TO_EVEN)
        return whole(bits_of(real_of(word.bits, from), to), word.unwritten);

    long double number = real_of(word.bits, from);
    if (is_long)
        number = (long double)integer_of(word.bits, from);
    return whole(round_to_type(number, to, conversion->rounding), word.unwritten);
}

static void convert(const Builtin *call, Value *values)
{
    const Conversion *conversion = (const Conversion *)call;
    Type to = call->types[0], from = call->types[1];

    for (unsigned i = 0; i < to.lanes; i++) {
        Word word = get_lane(&values[1], from, i);

        if (to.kind == KIND_FLOAT)
            word = to_real(conversion, word, from, to);
        else if (from.kind == KIND_FLOAT)
            word = real_to_integer(conversion, word, from, to);
        else
            word = integer_to_integer(conversion, word, from, to);
        set_lane(values, to, i, word);
    }
}

static bool skip_type(const char **name)
{
    static const char *const types[] = {"char", "short", "int", "long", "half", "float", "double"};

    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (skip(name, types[i])) {
            skip_digits(name);
            return true;
        }
    }
    return false;
}

Builtin *bind_conversion(const Builtin *draft, const CallSite *site UNUSED)
{
    const char *name = draft->name;
    if (!skip(&name, "convert_") || draft->operand_count != 1)
        return NULL;

    bool is_unsigned = skip(&name, "u");
    if (!skip_type(&name))
        return NULL;

    bool is_to_real = draft->types[0].kind == KIND_FLOAT;
    bool saturates = skip(&name, "_sat");
    Rounding rounding = read_rounding(&name, is_to_real ? ROUND_TO_EVEN : ROUND_TO_ZERO);
    if (*name)
        return NULL;

    Conversion *conversion = new_call(draft, convert, sizeof *conversion);
    conversion->rounding = rounding;
    conversion->saturates = saturates;
    if (!is_to_real && !is_unsigned)
        conversion->call.types[0].kind = KIND_SIGNED;
    return &conversion->call;
}

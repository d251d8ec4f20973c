/* The integer functions, with those of cl_khr_extended_bit_ops. They work lane by lane. */
#include "builtins/family.h"

/* One lane of a call. */
typedef struct {
    Wide operands[4];
    Type type;               /* of the first operand */
    const char *unspecified; /* set if OpenCL does not specify the result */
} Lane;

typedef unsigned __int128 UnsignedWide;

/* The product of two ulongs may not fit a Wide. */
static Wide high_half(Wide x, Wide y, unsigned width)
{
    return (Wide)((UnsignedWide)x * (UnsignedWide)y >> width);
}

static Wide saturating_mad(Wide x, Wide y, Wide z, Type type)
{
    Wide result;

    if (__builtin_mul_overflow(x, y, &result) || __builtin_add_overflow(result, z, &result))
        return highest(type);
    return saturate(result, type);
}

static Wide product_of_24_bits(Lane *lane, Wide x, Wide y, const char *otherwise)
{
    Type narrow = {.kind = lane->type.kind, .size = 3};

    if (saturate(x, narrow) != x || saturate(y, narrow) != y)
        lane->unspecified = otherwise;
    return x * y;
}

static Wide clamped(Lane *lane, Wide x, Wide least, Wide most)
{
    if (least > most)
        lane->unspecified = "clamp() with a minimum above its maximum";
    return LESSER(GREATER(x, least), most);
}

static uint64_t rotated(uint64_t bits, unsigned count, unsigned width)
{
    return count ? bits << count | bits >> (width - count) : bits;
}

static uint64_t reversed(uint64_t bits, unsigned width)
{
    uint64_t result = 0;

    for (unsigned i = 0; i < width; i++)
        result = result << 1 | (bits >> i & 1);
    return result;
}

static bool has_field(Lane *lane, Wide offset, Wide count)
{
    if (offset + count > 8 * lane->type.size)
        lane->unspecified = "a bit field that ends outside its integer";
    return count > 0 && !lane->unspecified;
}

static uint64_t extracted(Lane *lane, uint64_t bits, Wide offset, Wide count, bool is_signed)
{
    if (!has_field(lane, offset, count))
        return 0;

    uint64_t at_top = bits << (64 - offset - count);
    if (is_signed)
        return (int64_t)at_top >> (64 - count);
    return at_top >> (64 - count);
}

static uint64_t inserted(Lane *lane, uint64_t bits, uint64_t field, Wide offset, Wide count)
{
    if (!has_field(lane, offset, count))
        return bits;

    uint64_t mask = low_bits(count) << offset;
    return (bits & ~mask) | (field << offset & mask);
}

/* The name, the number of operands, and the result, which is then cut to its type. The operands are
 * x, y, z and w. `bits` is x without a sign, and has `width` bits. */
#define FUNCTIONS(X)                                                                               \
    X(min, 2, LESSER(x, y))                                                                        \
    X(max, 2, GREATER(x, y))                                                                       \
    X(clamp, 3, clamped(lane, x, y, z))                                                            \
    X(abs, 1, GREATER(x, -x))                                                                      \
    X(abs_diff, 2, GREATER(x - y, y - x))                                                          \
    X(add_sat, 2, saturate(x + y, lane->type))                                                     \
    X(sub_sat, 2, saturate(x - y, lane->type))                                                     \
    X(mad_sat, 3, saturating_mad(x, y, z, lane->type))                                             \
    X(hadd, 2, (x + y) >> 1)                                                                       \
    X(rhadd, 2, (x + y + 1) >> 1)                                                                  \
    X(mul_hi, 2, high_half(x, y, width))                                                           \
    X(mad_hi, 3, high_half(x, y, width) + z)                                                       \
    X(mul24, 2, product_of_24_bits(lane, x, y, "mul24() of a number outside 24 bits"))             \
    X(mad24, 3, product_of_24_bits(lane, x, y, "mad24() of a number outside 24 bits") + z)         \
    X(clz, 1, bits ? __builtin_clzll(bits) - (64 - width) : width)                                 \
    X(ctz, 1, bits ? (unsigned)__builtin_ctzll(bits) : width)                                      \
    X(popcount, 1, __builtin_popcountll(bits))                                                     \
    X(rotate, 2, rotated(bits, (uint64_t)y % width, width))                                        \
    X(upsample, 2, bits << width | y)                                                              \
    X(bit_reverse, 1, reversed(bits, width))                                                       \
    X(bitfield_extract_signed, 3, extracted(lane, bits, y, z, true))                               \
    X(bitfield_extract_unsigned, 3, extracted(lane, bits, y, z, false))                            \
    X(bitfield_insert, 4, inserted(lane, bits, y, z, w))

INLINE void run_lanes(const Builtin *call, Value *values, unsigned operand_count,
                      Wide (*compute)(Lane *lane))
{
    for (unsigned i = 0; i < call->types[0].lanes; i++) {
        Lane lane = {.type = call->types[1]};
        uint64_t unwritten = 0;

        for (unsigned n = 1; n <= operand_count; n++) {
            Word word = get_lane(&values[n], call->types[n], i);
            lane.operands[n - 1] = integer_of(word.bits, call->types[n]);
            unwritten |= word.unwritten;
        }
        Word result = whole(compute(&lane), unwritten);
        if (lane.unspecified && !unwritten)
            result = unspecified(call, result.bits, lane.unspecified);
        set_lane(values, call->types[0], i, result);
    }
}

#define DEFINE(name, operand_count, result)                                                        \
    static Wide compute_##name(Lane *lane)                                                         \
    {                                                                                              \
        UNUSED Wide x = lane->operands[0], y = lane->operands[1];                                  \
        UNUSED Wide z = lane->operands[2], w = lane->operands[3];                                  \
        unsigned width = 8 * lane->type.size;                                                      \
        UNUSED uint64_t bits = x & low_bits(width);                                                \
        return result;                                                                             \
    }                                                                                              \
    static void run_##name(const Builtin *call, Value *values)                                     \
    {                                                                                              \
        run_lanes(call, values, operand_count, compute_##name);                                    \
    }
FUNCTIONS(DEFINE)

#define ROW(name, operand_count, result) {#name, operand_count, run_##name},
static const Function functions[] = {FUNCTIONS(ROW)};

Builtin *bind_integer(const Builtin *draft, const CallSite *site UNUSED)
{
    return draft->types[1].kind == KIND_FLOAT ? NULL : BIND_FROM(draft, functions);
}

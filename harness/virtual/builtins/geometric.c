/* The geometric functions, and the dot products of cl_khr_integer_dot_product. */
#include "builtins/family.h"

#include <math.h>

/* Squares of doubles neither overflow nor vanish in long double. */
typedef struct {
    long double at[4];
    bool is_unwritten[4];
    bool has_unwritten;
} Point;

static Point point_operand(const Builtin *call, const Value *values, unsigned index)
{
    Type type = call->types[index];
    Point point = {0};

    for (unsigned i = 0; i < type.lanes; i++) {
        Word word = get_lane(&values[index], type, i);
        point.at[i] = real_of(word.bits, type);
        point.is_unwritten[i] = word.unwritten;
        point.has_unwritten |= point.is_unwritten[i];
    }
    return point;
}

static void set_coordinate(const Builtin *call, Value *values, unsigned lane, long double number,
                           bool is_unwritten)
{
    Type type = call->types[0];
    set_lane(values, type, lane, whole(bits_of((double)number, type), is_unwritten));
}

static long double square_of(const Builtin *call, const Point *p)
{
    long double sum = 0;

    for (unsigned i = 0; i < call->types[1].lanes; i++)
        sum += p->at[i] * p->at[i];
    return sum;
}

/* This one stands in inner loops, and may overflow, so it does without long double. */
static void dot(const Builtin *call, Value *values)
{
    Type type = call->types[1];
    uint64_t unwritten = 0;
    double sum = -0.0;

    for (unsigned i = 0; i < type.lanes; i++) {
        Word a = get_lane(&values[1], type, i), b = get_lane(&values[2], type, i);
        sum += real_of(a.bits, type) * real_of(b.bits, type);
        unwritten |= a.unwritten | b.unwritten;
    }
    set_result(call, values, whole(bits_of(sum, type), unwritten));
}

static void cross(const Builtin *call, Value *values)
{
    Point p = point_operand(call, values, 1), q = point_operand(call, values, 2);

    set_result(call, values, (Word){0});
    for (unsigned i = 0; i < 3; i++) {
        unsigned j = (i + 1) % 3, k = (i + 2) % 3;
        bool is_unwritten =
            p.is_unwritten[j] || p.is_unwritten[k] || q.is_unwritten[j] || q.is_unwritten[k];
        set_coordinate(call, values, i, p.at[j] * q.at[k] - p.at[k] * q.at[j], is_unwritten);
    }
}

static void length(const Builtin *call, Value *values)
{
    Point p = point_operand(call, values, 1);
    set_coordinate(call, values, 0, sqrtl(square_of(call, &p)), p.has_unwritten);
}

static void distance(const Builtin *call, Value *values)
{
    Point p = point_operand(call, values, 1), q = point_operand(call, values, 2);

    for (unsigned i = 0; i < call->types[1].lanes; i++)
        p.at[i] -= q.at[i];
    set_coordinate(call, values, 0, sqrtl(square_of(call, &p)), p.has_unwritten || q.has_unwritten);
}

static void normalize(const Builtin *call, Value *values)
{
    Point p = point_operand(call, values, 1);
    unsigned lanes = call->types[1].lanes;

    /* If some lanes are infinite, they alone give the direction. */
    if (isinf(square_of(call, &p))) {
        for (unsigned i = 0; i < lanes; i++)
            p.at[i] = copysignl(isinf(p.at[i]) ? 1 : 0, p.at[i]);
    }
    long double size = sqrtl(square_of(call, &p));
    for (unsigned i = 0; i < lanes; i++)
        set_coordinate(call, values, i, size == 0 ? p.at[i] : p.at[i] / size, p.has_unwritten);
}

static const Function real_functions[] = {
    {"dot", 2, dot},
    {"cross", 2, cross},
    {"length", 1, length},
    {"distance", 2, distance},
    {"normalize", 1, normalize},
    {"fast_length", 1, length},
    {"fast_distance", 2, distance},
    {"fast_normalize", 1, normalize},
};

/* The variants of the packed forms, whose operands are four bytes in a uint. */
enum {
    FIRST_SIGNED = 1,
    SECOND_SIGNED = 2,
};

static Type bytes_of(const Builtin *call, unsigned index, unsigned signed_variant)
{
    bool is_signed = call->types[index].kind == KIND_SIGNED || call->variant & signed_variant;
    return (Type){.kind = is_signed ? KIND_SIGNED : KIND_UNSIGNED, .lanes = 4, .size = 1};
}

static void integer_dot(const Builtin *call, Value *values)
{
    Type first = bytes_of(call, 1, FIRST_SIGNED), second = bytes_of(call, 2, SECOND_SIGNED);
    uint64_t unwritten = 0;
    Wide sum = 0;

    for (unsigned i = 0; i < first.lanes; i++) {
        Word a = get_lane(&values[1], first, i), b = get_lane(&values[2], second, i);
        sum += integer_of(a.bits, first) * integer_of(b.bits, second);
        unwritten |= a.unwritten | b.unwritten;
    }
    if (call->operand_count == 3) {
        Word start = operand(call, values, 3);
        sum = saturate(sum + integer_of(start.bits, call->types[3]), call->types[3]);
        unwritten |= start.unwritten;
    }
    set_result(call, values, whole(sum, unwritten));
}

static const Function integer_functions[] = {
    {"dot", 2, integer_dot},
    {"dot_4x8packed_uu_uint", 2, integer_dot},
    {"dot_4x8packed_su_int", 2, integer_dot, FIRST_SIGNED},
    {"dot_4x8packed_us_int", 2, integer_dot, SECOND_SIGNED},
    {"dot_4x8packed_ss_int", 2, integer_dot, FIRST_SIGNED | SECOND_SIGNED},
    {"dot_acc_sat", 3, integer_dot},
    {"dot_acc_sat_4x8packed_uu_uint", 3, integer_dot},
    {"dot_acc_sat_4x8packed_su_int", 3, integer_dot, FIRST_SIGNED},
    {"dot_acc_sat_4x8packed_us_int", 3, integer_dot, SECOND_SIGNED},
    {"dot_acc_sat_4x8packed_ss_int", 3, integer_dot, FIRST_SIGNED | SECOND_SIGNED},
};

Builtin *bind_geometric(const Builtin *draft, const CallSite *site UNUSED)
{
    if (draft->types[1].lanes > 4 || draft->types[2].lanes > 4)
        return NULL;
    if (draft->types[1].kind == KIND_FLOAT)
        return BIND_FROM(draft, real_functions);
    return BIND_FROM(draft, integer_functions);
}

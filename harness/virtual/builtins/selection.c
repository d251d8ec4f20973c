/* The functions that pick bits or lanes. What they do not pick may be unwritten. */
#include "builtins/family.h"

/* Each bit is that of `set` if the mask has it, and else that of `clear`. */
static Word choose_bits(Word clear, Word set, Word mask)
{
    uint64_t may_differ = (clear.bits ^ set.bits) | clear.unwritten | set.unwritten;
    uint64_t unwritten = (clear.unwritten & ~mask.bits) | (set.unwritten & mask.bits);

    return (Word){
        .bits = (clear.bits & ~mask.bits) | (set.bits & mask.bits),
        .unwritten = unwritten | (mask.unwritten & may_differ),
    };
}

static Word top_bit(Word word, Type type)
{
    unsigned shift = 8 * type.size - 1;
    return (Word){word.bits >> shift, word.unwritten >> shift};
}

static void bitselect(const Builtin *call, Value *values)
{
    Type type = call->types[0];

    for (unsigned i = 0; i < type.lanes; i++) {
        Word clear = get_lane(&values[1], type, i), set = get_lane(&values[2], type, i);
        set_lane(values, type, i, choose_bits(clear, set, get_lane(&values[3], type, i)));
    }
}

static void select_lanes(const Builtin *call, Value *values)
{
    Type type = call->types[0], condition_type = call->types[3];

    for (unsigned i = 0; i < type.lanes; i++) {
        Word condition = get_lane(&values[3], condition_type, i);
        condition = type.lanes > 1 ? top_bit(condition, condition_type) : truth_of(condition);

        Word result = get_lane(&values[condition.bits ? 2 : 1], type, i);
        if (condition.unwritten)
            result.unwritten = ALL_BITS;
        set_lane(values, type, i, result);
    }
}

static void fold_top_bits(const Builtin *call, Value *values, Word (*combine)(Word, Word),
                          Word result)
{
    Type type = call->types[1];

    for (unsigned i = 0; i < type.lanes; i++)
        result = combine(result, top_bit(get_lane(&values[1], type, i), type));
    set_result(call, values, result);
}

static void any(const Builtin *call, Value *values)
{
    fold_top_bits(call, values, word_or, (Word){.bits = 0});
}

static void all(const Builtin *call, Value *values)
{
    fold_top_bits(call, values, word_and, (Word){.bits = 1});
}

/* The operands before the mask count as one long vector. */
static void shuffle(const Builtin *call, Value *values)
{
    Type source = call->types[1];
    unsigned mask = call->operand_count;
    uint64_t heeded = source.lanes * (mask - 1) - 1;

    for (unsigned i = 0; i < call->types[0].lanes; i++) {
        Word index = get_lane(&values[mask], call->types[mask], i);
        unsigned from = index.bits & heeded;

        Word result = get_lane(&values[1 + from / source.lanes], source, from % source.lanes);
        if (index.unwritten & heeded)
            result.unwritten = ALL_BITS;
        set_lane(values, call->types[0], i, result);
    }
}

static const Function functions[] = {
    {"bitselect", 3, bitselect}, {"select", 3, select_lanes}, {"any", 1, any}, {"all", 1, all},
    {"shuffle", 2, shuffle},     {"shuffle2", 3, shuffle},
};

Builtin *bind_selection(const Builtin *draft, const CallSite *site UNUSED)
{
    return BIND_FROM(draft, functions);
}

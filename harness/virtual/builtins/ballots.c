/* The functions of cl_khr_subgroup_ballot and cl_khr_subgroup_non_uniform_vote that deal in sets of
 * lanes. A set is a uint4 with a bit for each lane. */
#include "base/device.h"
#include "builtins/collective.h"

typedef unsigned __int128 Lanes;

typedef struct {
    Lanes bits, unwritten;
} Ballot;

static Lanes lanes_below(unsigned count)
{
    return count >= MOST_SUB_GROUP_SIZE ? ~(Lanes)0 : ((Lanes)1 << count) - 1;
}

static Ballot ballot_operand(const Value *values, Lanes heeded)
{
    Ballot ballot;

    memcpy(&ballot.bits, values[1].bits, sizeof ballot.bits);
    memcpy(&ballot.unwritten, values[1].unwritten, sizeof ballot.unwritten);
    return (Ballot){ballot.bits & heeded, ballot.unwritten & heeded};
}

static void give_ballot(Value *values, Ballot ballot)
{
    memcpy(values->bits, &ballot.bits, sizeof ballot.bits);
    memcpy(values->unwritten, &ballot.unwritten, sizeof ballot.unwritten);
}

/* Each member is a Ballot, with its own bit at first, and then with those of all. */
static void count_votes(const Meeting *meeting UNUSED, void *const *members, unsigned count)
{
    Ballot all = {0};

    for (unsigned lane = 0; lane < count; lane++) {
        const Ballot *own = members[lane];
        if (own)
            all = (Ballot){all.bits | own->bits, all.unwritten | own->unwritten};
    }
    for (unsigned lane = 0; lane < count; lane++) {
        if (members[lane])
            *(Ballot *)members[lane] = all;
    }
}

/* The lanes at the call whose predicate holds. All must give the same `uniform`. */
static Ballot vote(const Builtin *call, Word predicate, Lanes uniform)
{
    unsigned lane = machine_position()->lane;
    Word truth = truth_of(predicate);
    Ballot ballot = {(Lanes)truth.bits << lane, (Lanes)truth.unwritten << lane};
    Meeting meeting = {
        .among = SCOPE_SUB_GROUP,
        .is_partial = true,
        .uniforms = {(uint64_t)uniform, (uint64_t)(uniform >> 64)},
        .resolve = count_votes,
        .contribution = &ballot,
    };

    machine_meet(call->site, &meeting);
    return ballot;
}

static void take_ballot(const Builtin *call, Value *values)
{
    give_ballot(values, vote(call, operand(call, values, 1), 0));
}

static void elect(const Builtin *call, Value *values)
{
    Lanes present = vote(call, (Word){.bits = true}, 0).bits;
    set_result(call, values, (Word){.bits = !(present & lanes_below(machine_position()->lane))});
}

static void compare_all(const Meeting *meeting, void *const *members, unsigned count)
{
    Type type = ((const Builtin *)meeting->context)->types[1];
    Word verdict = {.bits = true};
    const Word *first = NULL;

    for (unsigned lane = 0; lane < count; lane++) {
        const Word *word = members[lane];
        if (!word)
            continue;

        if (!first)
            first = word;
        bool is_equal = word->bits == first->bits;
        if (type.kind == KIND_FLOAT)
            is_equal = real_of(word->bits, type) == real_of(first->bits, type);
        verdict = word_and(verdict, (Word){is_equal, word->unwritten || first->unwritten});
    }
    for (unsigned lane = 0; lane < count; lane++) {
        if (members[lane])
            *(Word *)members[lane] = verdict;
    }
}

static void all_equal(const Builtin *call, Value *values)
{
    Word word = operand(call, values, 1);
    Meeting meeting = {
        .among = SCOPE_SUB_GROUP,
        .is_partial = true,
        .resolve = compare_all,
        .context = call,
        .contribution = &word,
    };

    machine_meet(call->site, &meeting);
    set_result(call, values, word);
}

static Word bit_of(Ballot ballot, unsigned lane)
{
    return (Word){ballot.bits >> lane & 1, ballot.unwritten >> lane & 1};
}

static void inverse_ballot(const Builtin *call, Value *values)
{
    Ballot ballot = ballot_operand(values, lanes_below(full_sub_group()));

    vote(call, (Word){0}, ballot.bits & ~ballot.unwritten);
    set_result(call, values, bit_of(ballot, machine_position()->lane));
}

static void bit_extract(const Builtin *call, Value *values)
{
    Word index = operand(call, values, 2), result;

    if (index.unwritten)
        result = whole(0, true);
    else if (index.bits >= full_sub_group())
        result = unspecified(call, 0, "a bit of a ballot beyond the sub-group's size");
    else
        result = bit_of(ballot_operand(values, ~(Lanes)0), index.bits);
    set_result(call, values, result);
}

/* The variants of the functions below, which say what lanes they are about. */
enum {
    BELOW = 1,
    OWN = 2,
    ABOVE = 4,
};

static Lanes lanes_of(const Builtin *call)
{
    unsigned lane = machine_position()->lane;
    Lanes lanes = 0;

    if (call->variant & BELOW)
        lanes |= lanes_below(lane);
    if (call->variant & OWN)
        lanes |= (Lanes)1 << lane;
    if (call->variant & ABOVE)
        lanes |= lanes_below(full_sub_group()) & ~lanes_below(lane + 1);
    return lanes;
}

static void get_mask(const Builtin *call, Value *values)
{
    give_ballot(values, (Ballot){.bits = lanes_of(call)});
}

static void bit_count(const Builtin *call, Value *values)
{
    Ballot ballot = ballot_operand(values, lanes_of(call));
    unsigned count = __builtin_popcountll(ballot.bits) + __builtin_popcountll(ballot.bits >> 64);

    set_result(call, values, whole(count, ballot.unwritten));
}

/* The variant is the end that the search starts from. */
static void find_bit(const Builtin *call, Value *values)
{
    Ballot ballot = ballot_operand(values, ~(Lanes)0);
    unsigned size = full_sub_group();

    for (unsigned i = 0; i < size; i++) {
        unsigned lane = call->variant == BELOW ? i : size - 1 - i;
        Word bit = bit_of(ballot, lane);
        if (bit.bits || bit.unwritten) {
            set_result(call, values, whole(lane, bit.unwritten));
            return;
        }
    }
    set_result(call, values, unspecified(call, ALL_BITS, "a search in a ballot that is empty"));
}

static const Function functions[] = {
    {"sub_group_elect", 0, elect, .effects.meets = true},
    {"sub_group_non_uniform_all_equal", 1, all_equal, .effects.meets = true},
    {"sub_group_ballot", 1, take_ballot, .effects.meets = true},
    {"sub_group_inverse_ballot", 1, inverse_ballot, .effects.meets = true},
    {"sub_group_ballot_bit_extract", 2, bit_extract},
    {"sub_group_ballot_bit_count", 1, bit_count, BELOW | OWN | ABOVE},
    {"sub_group_ballot_inclusive_scan", 1, bit_count, BELOW | OWN},
    {"sub_group_ballot_exclusive_scan", 1, bit_count, BELOW},
    {"sub_group_ballot_find_lsb", 1, find_bit, BELOW},
    {"sub_group_ballot_find_msb", 1, find_bit, ABOVE},
    {"get_sub_group_eq_mask", 0, get_mask, OWN},
    {"get_sub_group_ge_mask", 0, get_mask, OWN | ABOVE},
    {"get_sub_group_gt_mask", 0, get_mask, ABOVE},
    {"get_sub_group_le_mask", 0, get_mask, BELOW | OWN},
    {"get_sub_group_lt_mask", 0, get_mask, BELOW},
};

Builtin *bind_ballot(const Builtin *draft, const CallSite *site UNUSED)
{
    Builtin *call = BIND_FROM(draft, functions);

    if (call)
        call->effects.uses_sub_groups = true;
    return call;
}

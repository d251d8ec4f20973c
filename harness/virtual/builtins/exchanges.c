/* Broadcasts, shuffles and rotations, in which each work-item takes the operand of another. */
#include "builtins/collective.h"

/* A source is a lane or a linear id, or one of these. */
#define NOBODY INT64_MAX
#define FIRST_PRESENT INT64_MIN

/* The variants, which say who must come. */
enum {
    SOME_LANES,
    WHOLE_SUB_GROUP,
    WHOLE_GROUP,
};

typedef struct {
    Value *values;
    int64_t source;
    unsigned operand; /* which of the source's operands to take */
    bool is_served;
} Member;

static void resolve(const Meeting *meeting, void *const *members, unsigned count)
{
    const Builtin *call = meeting->context;
    size_t size = call->types[0].lanes * call->types[0].size;
    unsigned first = 0;

    while (!members[first])
        first++;
    for (unsigned i = first; i < count; i++) {
        Member *member = members[i];
        if (!member)
            continue;

        int64_t index = member->source == FIRST_PRESENT ? first : member->source;
        const Member *source = index >= 0 && index < count ? members[index] : NULL;
        if (!source)
            continue;
        memcpy(member->values->bits, source->values[member->operand].bits, size);
        memcpy(member->values->unwritten, source->values[member->operand].unwritten, size);
        member->is_served = true;
    }
}

/* The operands that name the source come last, and `is_uniform` if all must give the same. */
static void take(const Builtin *call, Member member, bool is_uniform)
{
    Meeting meeting = {
        .among = call->variant == WHOLE_GROUP ? SCOPE_GROUP : SCOPE_SUB_GROUP,
        .is_partial = call->variant == SOME_LANES,
        .resolve = resolve,
        .context = call,
        .contribution = &member,
    };

    for (unsigned n = 2; is_uniform && n <= call->operand_count; n++)
        meeting.uniforms[n - 2] = deciding_operand(call, member.values, n);
    machine_meet(call->site, &meeting);

    if (!is_uniform && operand(call, member.values, call->operand_count).unwritten) {
        set_result(call, member.values, whole(0, true));
    } else if (!member.is_served) {
        const char *what = "a shuffle or broadcast from a work-item that is not at the call";
        set_result(call, member.values, unspecified(call, 0, what));
    }
}

static void broadcast_in_group(const Builtin *call, Value *values)
{
    const uint64_t *sizes = machine_position()->local_size;
    bool is_inside = true;
    uint64_t source = 0;

    /* With one id, drivers take it for a linear one, however many dimensions the group has. */
    for (unsigned n = call->operand_count; n >= 2; n--) {
        uint64_t id = operand(call, values, n).bits;
        is_inside &= id < (call->operand_count == 2 ? NOBODY : sizes[n - 2]);
        source = source * sizes[n - 2] + id;
    }
    take(call, (Member){values, is_inside ? (int64_t)source : NOBODY, .operand = 1}, true);
}

static void broadcast(const Builtin *call, Value *values)
{
    take(call, (Member){values, (int64_t)operand(call, values, 2).bits, .operand = 1}, true);
}

static void broadcast_first(const Builtin *call, Value *values)
{
    take(call, (Member){values, FIRST_PRESENT, .operand = 1}, true);
}

static void rotate(const Builtin *call, Value *values)
{
    int64_t cluster =
        call->operand_count == 3 ? cluster_operand(call, values, 3) : full_sub_group();
    int64_t lane = machine_position()->lane, delta = (int32_t)operand(call, values, 2).bits;
    int64_t source = lane - lane % cluster + ((lane + delta) % cluster + cluster) % cluster;

    take(call, (Member){values, source, .operand = 1}, true);
}

/* The name, and the source that `lane` takes from when it gives the operand `index`. */
#define SHUFFLES(X)                                                                                \
    X(shuffle, index)                                                                              \
    X(shuffle_xor, lane ^ index)                                                                   \
    X(shuffle_up, lane - index)                                                                    \
    X(shuffle_down, lane + index)

#define DEFINE(name, source)                                                                       \
    static void name(const Builtin *call, Value *values)                                           \
    {                                                                                              \
        UNUSED int64_t lane = machine_position()->lane;                                            \
        int64_t index = (int64_t)operand(call, values, 2).bits;                                    \
        take(call, (Member){values, source, .operand = 1}, false);                                 \
    }
SHUFFLES(DEFINE)

/* Intel's relative shuffles look at two operands of the sub-group as one row, twice as long. */
static void take_from_row(const Builtin *call, Value *values, uint32_t index)
{
    unsigned size = full_sub_group();
    Member member = {values, index, .operand = 1};

    if (index >= size)
        member = (Member){values, index - size, .operand = 2};
    take(call, member, false);
}

static void intel_shuffle_down(const Builtin *call, Value *values)
{
    take_from_row(call, values, machine_position()->lane + operand(call, values, 3).bits);
}

static void intel_shuffle_up(const Builtin *call, Value *values)
{
    uint32_t own = full_sub_group() + machine_position()->lane;
    take_from_row(call, values, own - operand(call, values, 3).bits);
}

static const Function functions[] = {
    {"work_group_broadcast", 2, broadcast_in_group, WHOLE_GROUP},
    {"work_group_broadcast", 3, broadcast_in_group, WHOLE_GROUP},
    {"work_group_broadcast", 4, broadcast_in_group, WHOLE_GROUP},
    {"sub_group_broadcast", 2, broadcast, WHOLE_SUB_GROUP},
    {"sub_group_non_uniform_broadcast", 2, broadcast, SOME_LANES},
    {"sub_group_broadcast_first", 1, broadcast_first, SOME_LANES},
    {"sub_group_shuffle", 2, shuffle, SOME_LANES},
    {"sub_group_shuffle_xor", 2, shuffle_xor, SOME_LANES},
    {"sub_group_shuffle_up", 2, shuffle_up, SOME_LANES},
    {"sub_group_shuffle_down", 2, shuffle_down, SOME_LANES},
    {"sub_group_rotate", 2, rotate, SOME_LANES},
    {"sub_group_clustered_rotate", 3, rotate, SOME_LANES},
    {"intel_sub_group_broadcast", 2, broadcast, WHOLE_SUB_GROUP},
    {"intel_sub_group_shuffle", 2, shuffle, SOME_LANES},
    {"intel_sub_group_shuffle_xor", 2, shuffle_xor, SOME_LANES},
    {"intel_sub_group_shuffle_up", 3, intel_shuffle_up, SOME_LANES},
    {"intel_sub_group_shuffle_down", 3, intel_shuffle_down, SOME_LANES},
};

Builtin *bind_exchange(const Builtin *draft, const CallSite *site UNUSED)
{
    Builtin *call = BIND_FROM(draft, functions);

    if (call)
        call->effects =
            effects_of_meeting(call->variant == WHOLE_GROUP ? SCOPE_GROUP : SCOPE_SUB_GROUP);
    return call;
}

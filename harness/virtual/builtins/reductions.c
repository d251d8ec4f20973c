/* Reductions, scans and votes among a group or a sub-group. Their names are
 *
 *     SCOPE_[non_uniform_|clustered_]{reduce|scan_inclusive|scan_exclusive}_[logical_]OPERATION
 *     SCOPE_[non_uniform_]{all|any} */
#include "builtins/collective.h"
#include "builtins/operations.h"

typedef enum {
    REDUCE,
    SCAN_INCLUSIVE,
    SCAN_EXCLUSIVE,
} Mode;

typedef struct {
    Builtin call;
    Scope among;
    Mode mode;
    Operation operation;
    bool is_partial, is_clustered;
    bool is_logical; /* operands count as 1 or 0 */
} Reduction;

/* Each member is a Word, which holds its operand and then its result. */
static void combine(const Reduction *reduction, void *const *members, unsigned count)
{
    Type type = reduction->call.types[1];
    Word total = {.bits = identity_of(reduction->operation, type)};
    bool is_first = true;

    if (reduction->is_logical)
        total = truth_of(total);
    for (unsigned i = 0; i < count; i++) {
        Word *member = members[i], before = total;
        if (!member)
            continue;

        /* The identity of floats would turn -0 into 0, and a NaN into an infinity. */
        total = is_first ? *member : operate(reduction->operation, type, total, *member);
        is_first = false;
        *member = reduction->mode == SCAN_EXCLUSIVE ? before : total;
    }
    for (unsigned i = 0; i < count && reduction->mode == REDUCE; i++) {
        if (members[i])
            *(Word *)members[i] = total;
    }
}

static void resolve(const Meeting *meeting, void *const *members, unsigned count)
{
    const Reduction *reduction = meeting->context;
    unsigned cluster = reduction->is_clustered ? meeting->uniforms[0] : count;

    for (unsigned first = 0; first < count; first += cluster)
        combine(reduction, members + first, LESSER(cluster, count - first));
}

static void reduce(const Builtin *call, Value *values)
{
    const Reduction *reduction = (const Reduction *)call;
    Word word = operand(call, values, 1);
    Meeting meeting = {
        .among = reduction->among,
        .is_partial = reduction->is_partial,
        .uniforms = {reduction->is_clustered ? cluster_operand(call, values, 2) : 0},
        .resolve = resolve,
        .context = reduction,
        .contribution = &word,
    };

    if (reduction->is_logical)
        word = truth_of(word);
    machine_meet(call->site, &meeting);
    set_result(call, values, word);
}

static bool read_name(const char *name, Reduction *reduction)
{
    skip(&name, "intel_");
    if (skip(&name, "work_group_"))
        reduction->among = SCOPE_GROUP;
    else if (skip(&name, "sub_group_"))
        reduction->among = SCOPE_SUB_GROUP;
    else
        return false;

    reduction->is_clustered = skip(&name, "clustered_");
    reduction->is_partial = reduction->is_clustered || skip(&name, "non_uniform_");
    if (strcmp(name, "all") == 0)
        name = "reduce_logical_and";
    else if (strcmp(name, "any") == 0)
        name = "reduce_logical_or";

    if (skip(&name, "scan_inclusive_"))
        reduction->mode = SCAN_INCLUSIVE;
    else if (skip(&name, "scan_exclusive_"))
        reduction->mode = SCAN_EXCLUSIVE;
    else if (!skip(&name, "reduce_"))
        return false;
    reduction->is_logical = skip(&name, "logical_");
    return read_operation(&name, &reduction->operation) && !*name;
}

Builtin *bind_reduction(const Builtin *draft, const CallSite *site UNUSED)
{
    Reduction *reduction = new_call(draft, reduce, sizeof *reduction);

    if (!read_name(draft->name, reduction) || draft->types[1].lanes != 1 ||
        draft->operand_count != (reduction->is_clustered ? 2 : 1)) {
        free(reduction);
        return NULL;
    }
    reduction->call.effects = effects_of_meeting(reduction->among);
    return &reduction->call;
}

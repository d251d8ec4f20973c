/* `unchanged`: views hold the bits that they held before the first step. */
#include "oracles/tolerance.h"
#include "plan/format.h"

typedef struct {
    size_t count;
    View *before, *after;
} Unchanged;

static const void *plan(Planner *planner, const Node *node)
{
    Unchanged *unchanged = PLANNER_NEW(planner, Unchanged, 1);
    unchanged->count = node_length(node);
    unchanged->before = PLANNER_NEW(planner, View, unchanged->count);
    unchanged->after = PLANNER_NEW(planner, View, unchanged->count);

    planner_require(planner, unchanged->count > 0, node, "expected a buffer");
    for (size_t i = 0; i < unchanged->count; i++) {
        const Node *item = node_item(node, i);
        unchanged->before[i] = planner_start(planner, item);
        unchanged->after[i] = planner_output(planner, item);
        planner_same_shape(planner, item, &unchanged->before[i], &unchanged->after[i]);
    }
    return unchanged;
}

static void judge(const void *settings, const Evidence *evidence, Outcome *outcome)
{
    const Unchanged *unchanged = settings;
    const Tolerance none = {.bitwise = true};

    for (size_t i = 0; i < unchanged->count; i++) {
        const View *before = &unchanged->before[i];
        Mismatches wrong = mismatches_of(evidence, &unchanged->after[i]);
        tolerance_compare(&none, before, evidence->before[before->buffer], &wrong);
        mismatches_report(&wrong, outcome, KIND_MISMATCH, "must not change");
    }
}

static void export(const void *settings, Export *out)
{
    const Unchanged *unchanged = settings;
    for (size_t i = 0; i < unchanged->count; i++) {
        export_begin(out, "unchanged");
        export_view(out, "before", &unchanged->before[i]);
        export_view(out, "after", &unchanged->after[i]);
        export_end(out);
    }
}

const Oracle oracle_unchanged = {
    {"unchanged", &shape_views, "keeps its bits", false},
    plan,
    judge,
    export,
};

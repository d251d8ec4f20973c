/* `equals`: a view holds given contents. */
#include "oracles/tolerance.h"
#include "plan/format.h"

typedef struct {
    View view;
    const Content *expected;
    Tolerance tolerance;
} Equals;

static const void *plan(Planner *planner, const Node *node)
{
    Equals *equals = PLANNER_NEW(planner, Equals, 1);
    equals->view = planner_output(planner, node_get(node, "output"));
    equals->expected = planner_content(planner, node_get(node, "expected"), &equals->view);
    equals->tolerance = tolerance_plan(planner, node);
    return equals;
}

static void judge(const void *settings, const Evidence *evidence, Outcome *outcome)
{
    const Equals *equals = settings;
    const View *view = &equals->view;
    View packed = view_packed(view);
    Mismatches wrong = mismatches_of(evidence, view);
    g_autofree void *expected = g_malloc_n(view_count(view), view->type->size);
    g_autoptr(GError) error = NULL;

    if (!content_write(equals->expected, &packed, evidence->before, expected, &error)) {
        outcome_stop(outcome, GAP_ERROR, "%s", error->message);
        return;
    }
    tolerance_compare(&equals->tolerance, &packed, expected, &wrong);
    mismatches_report(&wrong, outcome, KIND_MISMATCH, "is not as expected");
}

static void export(const void *settings, Export *out)
{
    const Equals *equals = settings;
    export_begin(out, "equals");
    export_view(out, "output", &equals->view);
    export_content(out, "expected", equals->expected, &equals->view);
    tolerance_export(&equals->tolerance, out);
    export_end(out);
}

static const Field fields[] = {
    {"output", &shape_view, "what to judge", true},
    {"expected", &shape_content, "what it must hold", true},
    {0},
};

const Oracle oracle_equals = {
    {"equals", &(const Shape){.fields = fields, .more_fields = tolerance_fields},
     "holds given values, a pattern or a file's contents", false},
    plan,
    judge,
    export,
};

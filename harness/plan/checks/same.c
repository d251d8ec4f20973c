#include "plan/checks/oracle.h"

static void plan(Planner *planner, const Node *node)
{
    const Node *expected = node_get(node, "expected");
    Comparison *same = PLANNER_NEW(planner, Comparison, 1);

    same->output = planner_output(planner, node_get(node, "output"));
    same->wanted = planner_view(planner, expected);
    comparison_plan(planner, node, same);
    planner_same_shape(planner, node, &same->output, &same->wanted);
    planner_same_type(planner, node, &same->output, &same->wanted);
    planner_require(planner, same->output.buffer != same->wanted.buffer, expected,
                    "a buffer is always the same as itself; name another");
    PLAN_CHECK(planner, judge_same, Comparison, comparison_members, same);
}

static const Field fields[] = {
    {"output", &shape_view, "what to judge", true},
    {"expected", &shape_view, "what it must be equal to, after the last step", true},
    {0},
};

const Oracle oracle_same = {{"same",
                             &(const Shape){.fields = fields, .more_fields = tolerance_fields},
                             "holds what another buffer holds after the last step", false},
                            plan};

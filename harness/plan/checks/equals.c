#include "plan/checks/oracle.h"

static void plan(Planner *planner, const Node *node)
{
    Comparison *equals = PLANNER_NEW(planner, Comparison, 1);
    equals->output = planner_output(planner, node_get(node, "output"));
    equals->tolerance = tolerance_plan(planner, node);
    equals->wanted = view_packed(&equals->output);
    equals->wanted.buffer = planner->plan->expected->len;

    Expected expected = {planner_content(planner, node_get(node, "expected"), &equals->output),
                         equals->wanted};
    g_array_append_val(planner->plan->expected, expected);
    PLAN_CHECK(planner, judge_equal, Comparison, comparison_members, equals);
}

static const Field fields[] = {
    {"output", &shape_view, "what to judge", true},
    {"expected", &shape_content, "what it must hold", true},
    {0},
};

const Oracle oracle_equals = {{"equals",
                               &(const Shape){.fields = fields, .more_fields = tolerance_fields},
                               "holds given values, a pattern or a file's contents", false},
                              plan};

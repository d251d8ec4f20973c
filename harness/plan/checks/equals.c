#include "plan/checks/oracle.h"

Comparison *planner_expect(Planner *planner, View output, const Content *content,
                           Tolerance tolerance)
{
    Comparison *equals = PLANNER_NEW(planner, Comparison, 1);

    *equals =
        (Comparison){output, planner_expected(planner, &output, content), .tolerance = tolerance};
    PLAN_CHECK(planner, judge_equal, Comparison, comparison_members, equals);
    return equals;
}

static void plan(Planner *planner, const Node *node)
{
    View output = planner_output(planner, node_get(node, "output"));
    const Content *expected = planner_content(planner, node_get(node, "expected"), &output);
    comparison_plan(planner, node, planner_expect(planner, output, expected, (Tolerance){0}));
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

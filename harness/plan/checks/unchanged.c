#include "plan/checks/oracle.h"

static void plan(Planner *planner, const Node *node)
{
    planner_require(planner, node_length(node) > 0, node, "expected a buffer");
    for (size_t i = 0; i < node_length(node); i++) {
        const Node *item = node_item(node, i);
        Comparison *unchanged = PLANNER_NEW(planner, Comparison, 1);
        unchanged->wanted = planner_start(planner, item);
        unchanged->output = planner_output(planner, item);
        planner_same_shape(planner, item, &unchanged->wanted, &unchanged->output);
        PLAN_CHECK(planner, judge_unchanged, Comparison, comparison_members, unchanged);
    }
}

const Oracle oracle_unchanged = {{"unchanged", &shape_views, "keeps its bits", false}, plan};

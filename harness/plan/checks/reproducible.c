#include "plan/checks/oracle.h"

static const Member members[] = {MEMBER(Region, view), {0}};

static void plan(Planner *planner, const Node *node)
{
    planner_require(planner, node_length(node) > 0, node, "expected a buffer");
    for (size_t i = 0; i < node_length(node); i++) {
        Region *region = PLANNER_NEW(planner, Region, 1);
        region->view = planner_output(planner, node_item(node, i));
        PLAN_CHECK(planner, judge_reproducible, Region, members, region);
    }
}

const Oracle oracle_reproducible = {
    {"reproducible", &shape_views, "gets the same bits under every schedule", false}, plan};

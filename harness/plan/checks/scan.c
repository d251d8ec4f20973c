#include "plan/checks/oracle.h"

static const Member members[] = {
    MEMBER_OP(Scan), MEMBER(Scan, input), MEMBER(Scan, output), MEMBER(Scan, exclusive), {0}};

static void plan(Planner *planner, const Node *node)
{
    const Node *input = node_get(node, "input");
    const Node *output = node_get(node, "output");
    Scan *scan = PLANNER_NEW(planner, Scan, 1);

    scan->input = planner_input(planner, input);
    scan->output = planner_output(planner, output ? output : input);
    scan->op = fold_plan(planner, node_get(node, "op"), scan->input.type, scan->output.type);
    scan->exclusive = planner_flag(planner, node_get(node, "exclusive"), false);
    planner_same_shape(planner, node, &scan->input, &scan->output);
    PLAN_CHECK(planner, judge_scan, Scan, members, scan);
}

static const Field fields[] = {
    {"op", &shape_op, "sum, min, max or interval", true},
    {"input", &shape_view, "the elements before the first step", true},
    {"output", &shape_view, "the result; by default it takes the input's place", false},
    {"exclusive", &shape_expression, "true if output i leaves out input i", false},
    {0},
};

const Oracle oracle_scan = {
    {"scan", &(const Shape){.fields = fields}, "holds the running fold of each slice", false},
    plan};

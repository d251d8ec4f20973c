#include "plan/checks/oracle.h"

#include <inttypes.h>

static const Member members[] = {
    MEMBER_OP(Reduce), MEMBER(Reduce, input), MEMBER(Reduce, output), MEMBER(Reduce, factors), {0}};

static void plan(Planner *planner, const Node *node)
{
    const Node *op = node_get(node, "op");
    const Node *result = node_get(node, "result");
    const Node *partials = node_get(node, "partials");
    const Node *times = node_get(node, "times");
    Reduce *reduce = PLANNER_NEW(planner, Reduce, 1);

    if (!planner_require(planner, !result != !partials, node,
                         "expected either 'result' or 'partials'"))
        return;
    reduce->input = planner_input(planner, node_get(node, "input"));
    reduce->output = planner_output(planner, partials ? partials : result);
    reduce->op = fold_plan(planner, op, reduce->input.type, reduce->output.type);

    uint64_t outputs = partials ? reduce->output.slices : view_count(&reduce->output);
    planner_require(planner, outputs == reduce->input.slices, partials ? partials : result,
                    "expected %" PRIu64 " %s, one for each slice of the input, but got %" PRIu64,
                    reduce->input.slices, partials ? "slices" : "elements", outputs);
    if (times) {
        reduce->factors = planner_input(planner, times);
        planner_require(planner, reduce->op == OP_SUM, times, "only a sum takes 'times'");
        fold_plan(planner, op, reduce->factors.type, reduce->output.type);
        planner_same_shape(planner, times, &reduce->input, &reduce->factors);
    }
    if (partials)
        PLAN_CHECK(planner, judge_partials, Reduce, members, reduce);
    else
        PLAN_CHECK(planner, judge_reduce, Reduce, members, reduce);
}

static const Field fields[] = {
    {"op", &shape_op, "sum, min, max or interval", true},
    {"input", &shape_view, "the elements before the first step", true},
    {"times", &shape_view, "a factor for each, as in a dot product", false},
    {"result", &shape_view, "an element for each slice of the input", false},
    {"partials", &shape_view, "a slice for each, whose elements fold to the result", false},
    {0},
};

const Oracle oracle_reduce = {
    {"reduce", &(const Shape){.fields = fields}, "holds the fold of each slice", false}, plan};

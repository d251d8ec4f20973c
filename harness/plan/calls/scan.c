/* `call: {scan: ...}`: clvet_scan(). */
#include "plan/calls/call.h"

static void plan(Planner *planner, const Node *node, Call *call)
{
    const Node *output = node_get(node, "output");
    ScanCall *scan = &call->scan;

    call->kind = CALL_SCAN;
    scan->input = library_plan_vector(planner, node_get(node, "input"));
    scan->output = output ? library_plan_vector(planner, output) : scan->input;
    scan->options.op = library_plan_op(planner, node_get(node, "op"));
    scan->options.exclusive = planner_flag(planner, node_get(node, "exclusive"), false);
    planner_same_shape(planner, node, &scan->input, &scan->output);
    planner_same_type(planner, node, &scan->input, &scan->output);
}

static const Field fields[] = {
    {"op", &shape_library_op, "sum, min or max", true},
    {"input", &shape_view, "the elements to scan", true},
    {"output", &shape_view, "the result; by default it takes the input's place", false},
    {"exclusive", &shape_expression, "true if output i leaves out input i", false},
    {0},
};

const CallReader call_scan = {
    {"scan", &(const Shape){.fields = fields, .more_fields = route_fields}, "scans with libclvet",
     false},
    plan,
};

/* `call: {scan: ...}`: clvet_scan(). */
#include "calls/call.h"
#include "calls/library.h"
#include "plan/format.h"

typedef struct {
    Route route;
    View input, output;
    clvet_scan_options options;
} Scan;

static const void *plan(Planner *planner, const Node *node)
{
    const Node *output = node_get(node, "output");
    Scan *scan = PLANNER_NEW(planner, Scan, 1);

    scan->route = route_plan(planner, node);
    scan->input = library_plan_vector(planner, node_get(node, "input"));
    scan->output = output ? library_plan_vector(planner, output) : scan->input;
    scan->options.op = library_plan_op(planner, node_get(node, "op"));
    scan->options.exclusive = planner_flag(planner, node_get(node, "exclusive"), false);
    planner_same_shape(planner, node, &scan->input, &scan->output);
    planner_same_type(planner, node, &scan->input, &scan->output);
    return scan;
}

static bool run(const void *settings, Execution *execution)
{
    const Scan *scan = settings;
    clvet_vector input = library_vector(execution, &scan->input);
    clvet_vector output = library_vector(execution, &scan->output);
    clvet_call call;
    clvet_report report;

    if (!library_begin(execution, &scan->route, &call))
        return false;
    clvet_scan(&call, scan->input.length, &input, &output, &scan->options, &report);
    return library_end(execution, &scan->route, &report);
}

static const Field fields[] = {
    {"op", &shape_library_op, "sum, min or max", true},
    {"input", &shape_view, "the elements to scan", true},
    {"output", &shape_view, "the result; by default it takes the input's place", false},
    {"exclusive", &shape_expression, "true if output i leaves out input i", false},
    {0},
};

const Call call_scan = {
    {"scan", &(const Shape){.fields = fields, .more_fields = route_fields}, "scans with libclvet",
     false},
    plan,
    run,
};

/* `call: {reduce: ...}`: clvet_reduce(), or clvet_reduce_parts() with a queue for each part. */
#include "plan/calls/call.h"

#include <inttypes.h>

static void plan_inputs(Planner *planner, const Node *list, ReduceCall *reduce)
{
    size_t count = node_length(list);
    if (!planner_require(planner, count >= 1 && count <= CLVET_MAX_INPUTS, list,
                         "expected 1 to %d inputs", CLVET_MAX_INPUTS))
        return;
    reduce->reduction.input_count = (unsigned)count;
    for (size_t k = 0; k < count; k++) {
        const Node *input = node_item(list, k);
        reduce->inputs[k] = library_plan_vector(planner, input);
        planner_same_shape(planner, input, &reduce->inputs[0], &reduce->inputs[k]);
    }
}

static void plan_components(Planner *planner, const Node *list, ReduceCall *reduce)
{
    if (!planner_require(planner, list->count >= 1 && list->count <= CLVET_MAX_COMPONENTS, list,
                         "expected 1 to %d components", CLVET_MAX_COMPONENTS))
        return;
    reduce->reduction.component_count = list->count;
    for (size_t c = 0; c < list->count; c++)
        reduce->reduction.components[c] = (clvet_component){
            library_plan_op(planner, node_get(list->items[c], "op")),
            planner_text(planner, node_get(list->items[c], "expression"), NULL),
        };
}

static void plan_parts(Planner *planner, const Node *node, ReduceCall *reduce)
{
    uint64_t length = reduce->inputs[0].length;
    uint64_t total = 0;

    reduce->part_count = planner_numbers(planner, node, 0, reduce->parts, MAX_PARTS);
    for (size_t p = 0; p < reduce->part_count; p++)
        total += MIN((uint64_t)reduce->parts[p], length + 1);
    planner_require(planner, !node || total == length, node,
                    "the parts must add up to the input's %" PRIu64 " elements", length);
}

static void plan(Planner *planner, const Node *node, Call *call)
{
    const Node *output = node_get(node, "output");
    ReduceCall *reduce = &call->reduce;

    call->kind = CALL_REDUCE;
    plan_inputs(planner, node_get(node, "inputs"), reduce);
    plan_components(planner, node_get(node, "components"), reduce);
    plan_parts(planner, node_get(node, "parts"), reduce);
    reduce->output = library_plan_vector(planner, output);
    reduce->reduction.type = library_type(reduce->output.type);
    planner_require(planner, reduce->output.length == reduce->reduction.component_count, output,
                    "expected %u elements, one for each component, but got %" PRIu64,
                    reduce->reduction.component_count, reduce->output.length);
}

static const Field component_fields[] = {
    {"op", &shape_library_op, "sum, min or max", true},
    {"expression", &shape_text, "OpenCL C over x0, x1, ... and i; x0 by default", false},
    {0},
};

static const Field fields[] = {
    {"inputs", &shape_views, "x0, x1 and so on", true},
    {"components", &(const Shape){.items = &(const Shape){.fields = component_fields}},
     "what to compute", true},
    {"output", &shape_view, "gets an element for each component; its type is the sums'", true},
    {"parts", &shape_expressions, "lengths into which to split the input, a queue for each", false},
    {0},
};

const CallReader call_reduce = {
    {"reduce", &(const Shape){.fields = fields, .more_fields = route_fields},
     "reduces with libclvet", false},
    plan,
};

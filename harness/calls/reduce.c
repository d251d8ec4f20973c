/* `call: {reduce: ...}`: clvet_reduce(), or clvet_reduce_parts() with a queue for each part. */
#include "calls/call.h"
#include "calls/library.h"
#include "plan/format.h"

#include <inttypes.h>

enum {
    MAX_PARTS = 16
};

typedef struct {
    Route route;
    View inputs[CLVET_MAX_INPUTS], output;
    clvet_reduction reduction;
    int64_t parts[MAX_PARTS]; /* their lengths */
    size_t part_count;
} Reduce;

static void plan_inputs(Planner *planner, const Node *list, Reduce *reduce)
{
    size_t count = list->kind == NODE_LIST ? list->count : 1;
    if (!planner_require(planner, count >= 1 && count <= CLVET_MAX_INPUTS, list,
                         "expected 1 to %d inputs", CLVET_MAX_INPUTS))
        return;
    reduce->reduction.input_count = (unsigned)count;
    for (size_t k = 0; k < count; k++) {
        const Node *input = list->kind == NODE_LIST ? list->items[k] : list;
        reduce->inputs[k] = library_plan_vector(planner, input);
        planner_same_shape(planner, input, &reduce->inputs[0], &reduce->inputs[k]);
    }
}

static void plan_components(Planner *planner, const Node *list, Reduce *reduce)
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

static void plan_parts(Planner *planner, const Node *node, Reduce *reduce)
{
    uint64_t length = reduce->inputs[0].length;
    uint64_t total = 0;

    reduce->part_count = planner_numbers(planner, node, 0, reduce->parts, MAX_PARTS);
    for (size_t p = 0; p < reduce->part_count; p++)
        total += MIN((uint64_t)reduce->parts[p], length + 1);
    planner_require(planner, !node || total == length, node,
                    "the parts must add up to the input's %" PRIu64 " elements", length);
}

static const void *plan(Planner *planner, const Node *node)
{
    const Node *output = node_get(node, "output");
    Reduce *reduce = PLANNER_NEW(planner, Reduce, 1);

    reduce->route = route_plan(planner, node);
    plan_inputs(planner, node_get(node, "inputs"), reduce);
    plan_components(planner, node_get(node, "components"), reduce);
    plan_parts(planner, node_get(node, "parts"), reduce);
    reduce->output = library_plan_vector(planner, output);
    reduce->reduction.type = library_type(reduce->output.type);
    planner_require(planner, reduce->output.length == reduce->reduction.component_count, output,
                    "expected %u elements, one for each component, but got %" PRIu64,
                    reduce->reduction.component_count, reduce->output.length);
    return reduce;
}

static void take_inputs(const Reduce *reduce, const Execution *execution, size_t first,
                        clvet_vector *inputs)
{
    for (unsigned k = 0; k < reduce->reduction.input_count; k++) {
        inputs[k] = library_vector(execution, &reduce->inputs[k]);
        inputs[k].offset += first;
    }
}

static void release_queue(void *queue)
{
    clReleaseCommandQueue(queue);
}

static bool run_parts(const Reduce *reduce, Execution *execution, const clvet_call *call)
{
    const Runtime *runtime = execution->runtime;
    g_autoptr(GPtrArray) queues = g_ptr_array_new_with_free_func(release_queue);
    clvet_part parts[MAX_PARTS];
    size_t first = 0;

    if (!api_check(execution->outcome, clFinish(runtime->queue), "running the earlier steps"))
        return false;
    for (size_t p = 0; p < reduce->part_count; p++) {
        cl_int code = CL_SUCCESS;
        parts[p] = (clvet_part){.call = *call, .length = (size_t)reduce->parts[p]};
        parts[p].call.queue = clCreateCommandQueue(runtime->context, runtime->device, 0, &code);
        if (!api_check(execution->outcome, code, "clCreateCommandQueue"))
            return false;
        g_ptr_array_add(queues, parts[p].call.queue);
        take_inputs(reduce, execution, first, parts[p].inputs);
        first += parts[p].length;
    }

    uint64_t results[CLVET_MAX_COMPONENTS];
    clvet_report report;
    clvet_reduce_parts(&reduce->reduction, reduce->part_count, parts, results, &report);
    if (!library_end(execution, &reduce->route, &report))
        return false;
    const View *output = &reduce->output;
    cl_int code = clEnqueueWriteBuffer(runtime->queue, execution->memory[output->buffer]->inner,
                                       CL_TRUE, output->offset * output->type->size,
                                       output->length * output->type->size, results, 0, NULL, NULL);
    return api_check(execution->outcome, code, "writing the results");
}

static bool run(const void *settings, Execution *execution)
{
    const Reduce *reduce = settings;
    clvet_call call;
    if (!library_begin(execution, &reduce->route, &call))
        return false;
    if (reduce->part_count > 0)
        return run_parts(reduce, execution, &call);

    clvet_vector inputs[CLVET_MAX_INPUTS];
    clvet_vector output = library_vector(execution, &reduce->output);
    clvet_report report;
    take_inputs(reduce, execution, 0, inputs);
    clvet_reduce(&call, &reduce->reduction, reduce->inputs[0].length, inputs, &output, &report);
    return library_end(execution, &reduce->route, &report);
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

const Call call_reduce = {
    {"reduce", &(const Shape){.fields = fields, .more_fields = route_fields},
     "reduces with libclvet", false},
    plan,
    run,
};

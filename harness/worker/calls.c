#include "worker/calls.h"

#include "plan/library_call.h"
#include "worker/build_log.h"
#include "worker/sessions.h"

#include <string.h>

static clvet_vector library_vector(const Execution *execution, const View *view)
{
    return (clvet_vector){execution->on.memory[view->buffer].inner, library_type(view->type),
                          view->offset};
}

static void report_failure(const Execution *execution, const clvet_report *report)
{
    Outcome *outcome = execution->outcome;
    g_autofree char *first_line = g_strndup(report->message, strcspn(report->message, "\n"));

    if (report->cl_error == ENGINE_STOPPED)
        return;
    /* A skip rests on the limits that the device states, never on an error of its driver's. */
    if (report->status == CLVET_OUT_OF_MEMORY && report->cl_error != CL_INVALID_BUFFER_SIZE)
        outcome_stop(outcome, GAP_ERROR, "libclvet: %s", report->message);
    else if (report->status == CLVET_UNSUPPORTED || report->status == CLVET_OUT_OF_MEMORY)
        outcome_stop(outcome, runtime_lack_of_room(execution->runtime), "%s", report->message);
    else if (report->status == CLVET_BUILD_FAILED)
        build_log_report(report->message + strlen(first_line), first_line,
                         execution->plan->group->suite->files, outcome);
    else if (report->cl_error != CL_SUCCESS)
        outcome_add(outcome, RULE_FAILED_LIBRARY_CALL,
                    (Facts){.account = report->message, .code = report->cl_error});
    else
        outcome_stop(outcome, GAP_ERROR, "libclvet refuses the call: %s", report->message);
}

static void record_path(const Execution *execution, const clvet_report *report)
{
    Report *attempt = execution->report;
    g_autofree char *ran =
        g_strdup_printf("%s (%s)", report->algorithm, clvet_path_name(report->path));
    g_auto(GStrv) earlier = g_strsplit(attempt->path ? attempt->path : "", ", ", -1);

    if (!g_strv_contains((const char *const *)earlier, ran))
        text_append(&attempt->path, "%s%s", *earlier ? ", " : "", ran);
    if (execution->attempt->shake != SHAKE_NONE && report->path == CLVET_PATH_NVIDIA)
        attempt->spared = SPARE_ALL_IDS;
}

/* Puts the slice's own dimension among the others, at `axis`. */
static clvet_tensor tensor_of(const Execution *execution, const View *view, unsigned axis,
                              clvet_shape *shape)
{
    clvet_vector vector = library_vector(execution, view);
    clvet_tensor tensor = {vector.buffer, vector.type, vector.offset, {0}};

    shape->rank = view->dims + 1;
    shape->sizes[axis] = view->length;
    tensor.strides[axis] = (ptrdiff_t)view->stride;
    for (unsigned d = 0; d < view->dims; d++) {
        shape->sizes[d + (d >= axis)] = view->sizes[d];
        tensor.strides[d + (d >= axis)] = (ptrdiff_t)view->strides[d];
    }
    return tensor;
}

static void run_sort(const Execution *execution, const SortCall *sort, const clvet_call *call,
                     clvet_report *report)
{
    const View *value_view = sort->has_values ? &sort->values : &sort->keys;

    if (sort->keys.dims == 0 && sort->keys.stride == 1 && value_view->stride == 1) {
        clvet_vector keys = library_vector(execution, &sort->keys);
        clvet_vector values = library_vector(execution, value_view);
        clvet_sort(call, sort->keys.length, &keys, sort->has_values ? &values : NULL,
                   &sort->options, report);
    } else {
        clvet_shape shape = {0};
        clvet_tensor keys = tensor_of(execution, &sort->keys, sort->axis, &shape);
        clvet_tensor values = tensor_of(execution, value_view, sort->axis, &shape);
        clvet_sort_axis(call, &shape, sort->axis, &keys, sort->has_values ? &values : NULL,
                        &sort->options, report);
    }
}

static void run_scan(const Execution *execution, const ScanCall *scan, const clvet_call *call,
                     clvet_report *report)
{
    clvet_vector input = library_vector(execution, &scan->input);
    clvet_vector output = library_vector(execution, &scan->output);
    clvet_scan(call, scan->input.length, &input, &output, &scan->options, report);
}

static void take_inputs(const Execution *execution, const ReduceCall *reduce, size_t first,
                        clvet_vector *inputs)
{
    for (unsigned k = 0; k < reduce->reduction.input_count; k++) {
        inputs[k] = library_vector(execution, &reduce->inputs[k]);
        inputs[k].offset += first;
    }
}

static void run_reduce(const Execution *execution, const ReduceCall *reduce, const clvet_call *call,
                       clvet_report *report)
{
    clvet_vector inputs[CLVET_MAX_INPUTS];
    clvet_vector output = library_vector(execution, &reduce->output);
    take_inputs(execution, reduce, 0, inputs);
    clvet_reduce(call, &reduce->reduction, reduce->inputs[0].length, inputs, &output, report);
}

static void release_queue(void *queue)
{
    clReleaseCommandQueue(queue);
}

/* With a queue for each part. */
static cl_int run_parts(const Execution *execution, const ReduceCall *reduce,
                        const clvet_call *call, clvet_report *report)
{
    const Runtime *runtime = execution->runtime;
    const View *output = &reduce->output;
    g_autoptr(GPtrArray) queues = g_ptr_array_new_with_free_func(release_queue);
    clvet_part parts[MAX_PARTS];
    uint64_t results[CLVET_MAX_COMPONENTS];
    cl_int code = clFinish(runtime->queue);

    for (size_t p = 0, first = 0; p < reduce->part_count && code == CL_SUCCESS; p++) {
        parts[p] = (clvet_part){.call = *call, .length = (size_t)reduce->parts[p]};
        parts[p].call.queue = clCreateCommandQueue(runtime->context, runtime->device, 0, &code);
        if (code == CL_SUCCESS)
            g_ptr_array_add(queues, parts[p].call.queue);
        take_inputs(execution, reduce, first, parts[p].inputs);
        first += parts[p].length;
    }
    if (code != CL_SUCCESS || clvet_reduce_parts(&reduce->reduction, reduce->part_count, parts,
                                                 results, report) != CLVET_OK)
        return code;
    if (runtime->launcher)
        runtime->launcher->add_transfer(runtime->engine_state, NULL,
                                        execution->on.memory[output->buffer].inner,
                                        output->length * output->type->size);
    return clEnqueueWriteBuffer(runtime->queue, execution->on.memory[output->buffer].inner, CL_TRUE,
                                output->offset * output->type->size,
                                output->length * output->type->size, results, 0, NULL, NULL);
}

bool call_run(Execution *execution, const Call *call)
{
    Outcome *outcome = execution->outcome;
    const clvet_call how = {
        .session = sessions_get(execution->runtime, execution->attempt, outcome),
        .queue = execution->runtime->queue,
        .path = call->path,
        .max_group_size = call->max_group_size,
    };
    clvet_report report = {.algorithm = "none"};

    if (!how.session)
        return false;
    if (call->kind == CALL_SORT)
        run_sort(execution, &call->sort, &how, &report);
    else if (call->kind == CALL_SCAN)
        run_scan(execution, &call->scan, &how, &report);
    else if (call->reduce.part_count == 0)
        run_reduce(execution, &call->reduce, &how, &report);
    else if (!api_check(outcome, run_parts(execution, &call->reduce, &how, &report),
                        "reducing in parts"))
        return false;

    bool sound = sessions_check_scratch(execution->runtime, outcome);
    if (report.status != CLVET_OK) {
        report_failure(execution, &report);
        return false;
    }
    record_path(execution, &report);
    if (call->expected && strcmp(call->expected, report.algorithm) != 0)
        return outcome_stop(outcome, GAP_ERROR, "the case is meant for %s, but libclvet chose %s",
                            call->expected, report.algorithm);
    return sound;
}

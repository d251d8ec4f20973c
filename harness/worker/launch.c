#include "worker/launch.h"

#include "worker/fit.h"

#include <string.h>

Range launch_range(const Runtime *runtime, const Kernel *kernel, const Launch *launch)
{
    Range range = launch->range;

    if (!runtime->engine->watches)
        return range;
    if (!range.local[0])
        memcpy(range.local, kernel->required_size, sizeof range.local);
    return range_with_groups(range, kernel->claimed_group);
}

bool launch_needs_flattening(const Runtime *runtime, const Kernel *kernel, const Range *range)
{
    /* A launch in another shape than the kernel requires must reach the driver, to be refused. */
    const size_t *required = kernel->required_size;
    return runtime->engine->flaws.needs_rows && range_needs_rows(range) &&
           !range_is_uneven(range) &&
           (!required[0] || memcmp(required, range->local, sizeof range->local) == 0);
}

char *launch_describe_groups(const Launch *launch)
{
    const size_t *local = launch->range.local;
    return local[0] ? g_strdup_printf(" in groups of %zu x %zu x %zu", local[0], local[1], local[2])
                    : g_strdup("");
}

/* What is made for one parameter, and lives until the launch is over. */
typedef struct {
    cl_mem buffer;
    bool is_sub_buffer;
    cl_sampler sampler;
} Handle;

/* Sets `passed` to what clSetKernelArg is to get. */
static bool make_argument(const Execution *execution, const Argument *argument, Handle *handle,
                          clvet_argument *passed)
{
    const Executor *on = &execution->on;
    const Sampler *sampler = &argument->sampler;
    cl_int code = CL_SUCCESS;

    if (argument->kind == ARGUMENT_SAMPLER) {
        *passed = (clvet_argument){sizeof(cl_sampler), &handle->sampler};
        handle->sampler = clCreateSampler(on->context, sampler->normalized, sampler->addressing,
                                          sampler->filter, &code);
        return api_check(execution->outcome, code, "clCreateSampler");
    }
    if (argument->kind != ARGUMENT_BUFFER) {
        *passed = (clvet_argument){argument->size, argument->value};
        return true;
    }
    *passed = (clvet_argument){sizeof(cl_mem), &handle->buffer};
    if (!argument->sub_buffer) {
        handle->buffer = argument->buffer ? on->memory[argument->buffer->index].inner : NULL;
        return true;
    }
    code = executor_part(on, argument->buffer->index, argument->offset, argument->size,
                         argument->access, &handle->buffer);
    handle->is_sub_buffer = code == CL_SUCCESS;
    return api_check(execution->outcome, code, "clCreateSubBuffer of '%s'", argument->buffer->name);
}

static bool set_argument(const Execution *execution, const Kernel *kernel, cl_uint position,
                         const Argument *argument, clvet_argument passed)
{
    cl_int code = clSetKernelArg(kernel->handle, position, passed.size, passed.value);

    /* A user's suite is the likely cause, but the sizes in clvet's own are known to be right. */
    if (code == CL_INVALID_ARG_SIZE && argument->kind == ARGUMENT_VALUE &&
        !suite_is_unaltered(execution->plan->group->suite)) {
        g_autoptr(GError) error = NULL;
        node_fail(&error, argument->node, "this has %zu bytes, which argument %u of %s has not",
                  passed.size, position + 1, kernel->name);
        return outcome_stop(execution->outcome, GAP_ERROR, "%s", error->message);
    }
    return api_check(execution->outcome, code, "setting argument %u of %s", position + 1,
                     kernel->name);
}

/* Not every driver keeps a sub-buffer or a sampler alive for a kernel that is yet to run, so this
 * waits for the queue if there is one. Returns what came of that. */
static cl_int release_handles(cl_command_queue queue, const Handle *handles, size_t count)
{
    cl_int code = CL_SUCCESS;

    for (size_t i = 0; i < count; i++) {
        if (code == CL_SUCCESS && (handles[i].is_sub_buffer || handles[i].sampler))
            code = clFinish(queue);
        if (handles[i].is_sub_buffer)
            clReleaseMemObject(handles[i].buffer);
        if (handles[i].sampler)
            clReleaseSampler(handles[i].sampler);
    }
    return code;
}

/* Some drivers run groups above the size that they claim for a kernel, and round local arrays up.
 * So these limits count only once the launch is refused, and only if the queue is still sound. */
static bool is_past_limit(const Execution *execution, const Kernel *kernel, const Launch *launch,
                          cl_int code)
{
    const Runtime *runtime = execution->runtime;
    const size_t *required = kernel->required_size;
    size_t items = range_group_size(&launch->range);
    cl_ulong local_bytes = 0;

    if ((code != CL_INVALID_WORK_GROUP_SIZE && code != CL_OUT_OF_RESOURCES) ||
        clFinish(runtime->queue) != CL_SUCCESS)
        return false;
    if (required[0] && memcmp(required, launch->range.local, sizeof kernel->required_size) != 0)
        return false;
    if (items > kernel->claimed_group) {
        outcome_stop(execution->outcome, GAP_SKIP,
                     "needs %zu work-items in a group, but the device runs %s with at most %zu",
                     items, kernel->name, kernel->claimed_group);
        return true;
    }
    clGetKernelWorkGroupInfo(kernel->handle, runtime->device, CL_KERNEL_LOCAL_MEM_SIZE,
                             sizeof local_bytes, &local_bytes, NULL);
    return code == CL_OUT_OF_RESOURCES &&
           !limit_holds(runtime, launch, LIMIT_LOCAL_MEMORY, local_bytes, "bytes of local memory",
                        execution->outcome);
}

static bool check_enqueued(const Execution *execution, const Kernel *kernel, const Launch *launch,
                           cl_int code)
{
    const size_t *required = kernel->required_size;

    if (code == CL_SUCCESS)
        return true;
    if (is_past_limit(execution, kernel, launch, code))
        return false;
    g_autofree char *hint = g_strdup_printf(", though it requires groups of %zu x %zu x %zu,",
                                            required[0], required[1], required[2]);
    g_autofree char *groups = launch_describe_groups(launch);
    return api_check(execution->outcome, code, "launching %s%s%s", kernel->name, groups,
                     required[0] && code == CL_INVALID_WORK_GROUP_SIZE ? hint : "");
}

bool launch_enqueue(const Execution *execution, const Prepared *prepared, const Launch *launch)
{
    const Kernel *kernel = prepared->kernel;
    cl_command_queue queue = execution->on.queue;
    g_autofree clvet_argument *arguments = g_new(clvet_argument, kernel->count);
    g_autofree Handle *handles = g_new0(Handle, kernel->count);
    cl_int code = CL_SUCCESS;
    bool is_set = true;

    for (size_t i = 0; is_set && i < launch->argument_count; i++) {
        const Argument *argument = &launch->arguments[i];
        cl_uint position = (cl_uint)kernel_position(kernel, launch, i);
        is_set = make_argument(execution, argument, &handles[position], &arguments[position]) &&
                 set_argument(execution, kernel, position, argument, arguments[position]);
    }
    if (is_set)
        code =
            runtime_launch(execution->runtime, queue, kernel->handle, prepared->range, arguments);
    cl_int finished = release_handles(queue, handles, kernel->count);
    return is_set &&
           check_enqueued(execution, kernel, launch, code == CL_SUCCESS ? finished : code);
}

#include "worker/execution.h"

#include "plan/inputs.h"
#include "plan/library_call.h"
#include "support/parallel.h"
#include "worker/calls.h"
#include "worker/images.h"
#include "worker/launch.h"
#include "worker/timing.h"
#include "worker/unwritten.h"

/* What OpenCL refuses here is a fact about this kernel. */
static bool run_launch(const Execution *execution, const Prepared *prepared, const Launch *launch)
{
    Outcome *outcome = execution->outcome;
    size_t known = outcome->finding_count;
    bool ok = launch_enqueue(execution, prepared, launch);

    if (outcome->finding_count > known)
        outcome->findings[known].facts.kernel = g_strdup(launch->kernel);
    return ok;
}

/* Tells the engine what a copy, a transfer or a refill has written. */
static cl_int announce_contents(const Execution *execution, const Step *step)
{
    const Runtime *runtime = execution->runtime;
    const Launcher *launcher = runtime->launcher;
    const Memory *memory = execution->on.memory;
    const Memory *to = &memory[step->to->index];
    const Transfer *transfer = &step->transfer;

    if (launcher && step->kind == STEP_COPY)
        return launcher->add_copy(runtime->engine_state, runtime->queue,
                                  memory[step->from->index].whole, to->whole);
    if (launcher && step->kind == STEP_TRANSFER)
        launcher->add_transfer(runtime->engine_state,
                               transfer->method == TRANSFER_FILL ? NULL
                                                                 : memory[transfer->from].whole,
                               to->whole, transfer->size);
    if (launcher && step->kind == STEP_REFILL)
        launcher->add_buffer(runtime->engine_state, to);
    return step->kind == STEP_REFILL ? unwritten_mark(runtime, step->to, to->whole) : CL_SUCCESS;
}

static cl_int move_contents(const Executor *on, const Step *step)
{
    if (step->kind == STEP_TRANSFER)
        return executor_transfer(on, step->transfer);
    if (step->kind == STEP_COPY)
        return executor_copy(on, step->from->index, step->to->index);
    return executor_refill(on, step->to->index);
}

static bool run_step(Execution *execution, size_t index)
{
    const Step *step = script_step(execution->script, index);

    if (step->kind == STEP_LAUNCH)
        return run_launch(execution, &execution->launches[index], &step->launch);
    if (step->kind == STEP_CALL)
        return call_run(execution, step->call);

    cl_int code = move_contents(&execution->on, step);
    if (code == CL_SUCCESS)
        code = announce_contents(execution, step);
    return api_check(execution->outcome, code, "%s '%s'",
                     step->transfer.method == TRANSFER_FILL ? "filling" : "writing",
                     step->to->name);
}

/* "a, b", naming each kernel or call once. */
static char *name_steps(const Script *script)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < script->steps->len; i++) {
        const Step *step = script_step(script, i);
        const char *name = step->call ? step->call->name : step->launch.kernel;
        if (name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, (void *)name);
    }
    g_ptr_array_add(names, NULL);
    return names->len > 1 ? g_strjoinv(", ", (char **)names->pdata) : g_strdup("the steps");
}

/* Says which launch comes, so that a crash can be put down to it. */
static void announce_launch(const Script *script, guint index)
{
    const Launch *launch = &script_step(script, index)->launch;
    const size_t *global = launch->range.global;
    g_autofree char *groups = launch_describe_groups(launch);
    g_autofree char *doing =
        g_strdup_printf("running %s (step %u of %u, %zu x %zu x %zu items%s)", launch->kernel,
                        index + 1, script->steps->len, global[0], global[1], global[2], groups);
    runtime_announce_run(doing, launch->kernel, true);
}

static bool run_steps(Execution *execution)
{
    bool ok = true;
    const Script *script = execution->script;
    bool stepwise =
        !execution->attempt->timed && (execution->attempt->stepwise || script->steps->len == 1);
    for (guint i = 0; ok && i < script->steps->len; i++) {
        if (stepwise && script_step(script, i)->kind == STEP_LAUNCH) {
            clFinish(execution->runtime->queue);
            announce_launch(script, i);
        }
        ok = run_step(execution, i);
    }
    cl_int code = clFinish(execution->runtime->queue);
    if (!ok || code == CL_SUCCESS)
        return ok;
    g_autofree char *names = name_steps(script);
    return api_check(execution->outcome, code, "running %s", names);
}

static bool run_script(Execution *execution)
{
    g_autofree char *names = name_steps(execution->script);
    g_autofree char *doing = g_strconcat("running ", names, NULL);
    runtime_announce_run(doing, names, false);
    return execution->attempt->timed ? timing_run(execution, run_steps) : run_steps(execution);
}

static void touch_pages(const void *buffer, uint64_t first, uint64_t end)
{
    const uint64_t page_bytes = 4096;
    for (uint64_t at = first; at < end; at += page_bytes)
        ((const HostBuffer *)buffer)->data[at] = 0;
}

/* A read into fresh memory would spend most of its time on page faults, one after the other. */
static cl_int read_back(const Executor *on, const HostBuffer *before, HostBuffer *after)
{
    *after = *before;
    if (!host_buffer_allocate(after))
        return CL_OUT_OF_HOST_MEMORY;
    parallel_for(after->bytes, touch_pages, after);
    return executor_download(on, before->index, after);
}

/* `launcher` is the engine's if it is to watch this run, and else NULL. */
static bool upload(const Execution *execution, const Launcher *launcher, const HostBuffer *start)
{
    const Runtime *runtime = execution->runtime;
    const Memory *memory = &execution->on.memory[start->index];
    bool is_image = start->image.kind;
    bool lent = runtime->engine->flaws.needs_lent_memory && !start->filled;
    cl_int code = executor_upload(&execution->on, start, lent);

    /* A skip rests on what the device says it has, never on an error of its driver's. */
    const char *lack = code != CL_SUCCESS && is_image ? image_lack(runtime, start) : NULL;
    if (lack)
        return outcome_stop(execution->outcome, runtime_lack(runtime),
                            "the device has no images of the %s of '%s'", lack, start->name);
    if (code == CL_SUCCESS && launcher && !is_image)
        launcher->add_buffer(runtime->engine_state, memory);
    if (code == CL_SUCCESS)
        code =
            unwritten_mark(runtime, execution->plan->buffers->pdata[start->index], memory->whole);
    return api_check(execution->outcome, code, "%s for '%s'",
                     is_image ? "clCreateImage" : "clCreateBuffer", start->name);
}

HostBuffer *execution_run(Execution *execution, const HostBuffer *before)
{
    const GPtrArray *buffers = execution->plan->buffers;
    const Executor *on = &execution->on;
    Runtime *runtime = execution->runtime;
    const Launcher *launcher =
        execution->script == &execution->plan->script ? runtime->engine->launcher : NULL;
    Outcome *outcome = execution->outcome;
    g_autoptr(HostBuffer) after = allocate(buffers->len + 1, sizeof *after);
    bool ok = true;

    for (guint i = 0; ok && i < buffers->len; i++)
        ok = upload(execution, launcher, &before[i]);
    runtime->launcher = launcher;
    ok = ok && run_script(execution);
    runtime->launcher = NULL;

    runtime_announce(PHASE_HOST, "reading and judging the results");
    for (guint i = 0; ok && i < buffers->len; i++) {
        ok = api_check(outcome, read_back(on, &before[i], &after[i]), "reading '%s' back",
                       before[i].name);
        if (ok)
            host_buffer_check_guards(&before[i], &after[i], outcome);
    }
    execution->wants_rerun =
        launcher && launcher->end_run(runtime->engine_state, ok ? after : NULL);
    for (guint i = 0; i < buffers->len; i++)
        memory_release(&on->memory[i]);
    return ok ? g_steal_pointer(&after) : NULL;
}

#include "worker/execution.h"

#include "calls/call.h"
#include "engines/ids.h"
#include "worker/fit.h"
#include "worker/launch.h"
#include "worker/programs.h"
#include "worker/timing.h"

static Program *build_for(const Execution *execution, const size_t shape[3])
{
    const Attempt *attempt = execution->attempt;
    const char *source = attempt->source ? attempt->source : execution->script->source;
    const Files *files = execution->plan->group->suite->files;
    g_autofree char *options = g_strjoin(" ", execution->script->options, attempt->options, NULL);
    g_auto(Outcome) refusal = {0};

    if (attempt->shake != SHAKE_NONE) {
        g_autofree char *text = ids_apply(source, attempt->shake, attempt->seed, shape);
        Program *shaken = program_get(execution->runtime, text, options, files, &refusal);
        if (shaken)
            return shaken;
        execution->report->unshaken = true;
    }
    if (!shape)
        return program_get(execution->runtime, source, options, files, execution->outcome);

    /* The source has built as it is, so a failure here is not the kernel's. */
    g_autofree char *text = ids_apply(source, SHAKE_NONE, 0, shape);
    Program *flat = program_get(execution->runtime, text, options, files, &refusal);
    if (!flat)
        outcome_stop(execution->outcome, GAP_ERROR,
                     "Oclgrind needs these groups launched as rows, but then %s",
                     refusal.finding_count ? refusal.findings->message : refusal.reason);
    return flat;
}

static Prepared prepare_launch(const Execution *execution, const Step *step, Program *program)
{
    const Launch *launch = &step->launch;
    const Node *name = node_get(step->node, "kernel");
    Outcome *outcome = execution->outcome;
    g_autoptr(GError) error = NULL;

    const Kernel *kernel = program_kernel(program, launch->kernel, name, outcome);
    if (kernel && !kernel_accepts(kernel, step, &error))
        outcome_stop(outcome, GAP_ERROR, "%s", error->message);
    if (!kernel || error || !kernel_fits(kernel, launch, execution->runtime, outcome))
        return (Prepared){NULL, false};
    if (!launch_needs_flattening(execution->runtime, kernel, launch))
        return (Prepared){kernel, false};

    Program *flat = build_for(execution, launch->local);
    return (Prepared){flat ? program_kernel(flat, launch->kernel, name, outcome) : NULL, true};
}

Execution *execution_prepare(Runtime *runtime, const Plan *plan, const Script *script,
                             const Attempt *attempt, Report *report)
{
    g_autoptr(Execution) execution = g_new(Execution, 1);
    *execution = (Execution){runtime, plan, script, attempt, report, &report->outcome, NULL, NULL};
    execution->launches = g_new0(Prepared, script->steps->len);
    execution->memory = g_new0(Memory *, plan->buffers->len);

    Program *program = script->source ? build_for(execution, NULL) : NULL;
    if (script->source && !program)
        return NULL;
    for (guint i = 0; i < script->steps->len; i++) {
        if (script_step(script, i)->kind != STEP_LAUNCH)
            continue;
        execution->launches[i] = prepare_launch(execution, script_step(script, i), program);
        if (!execution->launches[i].kernel)
            return NULL;
    }
    return g_steal_pointer(&execution);
}

static void release_memory(Execution *execution)
{
    for (guint i = 0; i < execution->plan->buffers->len; i++)
        g_clear_pointer(&execution->memory[i], memory_free);
}

void execution_free(Execution *execution)
{
    if (!execution)
        return;
    release_memory(execution);
    g_free(execution->memory);
    g_free(execution->launches);
    g_free(execution);
}

static bool run_step(Execution *execution, size_t index)
{
    const Step *step = script_step(execution->script, index);
    cl_command_queue queue = execution->runtime->queue;

    if (step->kind == STEP_LAUNCH)
        return launch_enqueue(execution, &execution->launches[index], &step->launch);
    if (step->kind == STEP_CALL)
        return step->call->run(step->settings, execution);

    const Memory *to = execution->memory[step->to->index];
    cl_int code = step->kind == STEP_COPY
                      ? clEnqueueCopyBuffer(queue, execution->memory[step->from->index]->inner,
                                            to->inner, 0, 0, to->image->bytes, 0, NULL, NULL)
                      : clEnqueueWriteBuffer(queue, to->inner, CL_TRUE, 0, to->image->bytes,
                                             host_buffer_data(to->image), 0, NULL, NULL);
    return api_check(execution->outcome, code, "writing '%s'", step->to->name);
}

/* "running a, b", naming each kernel or call once. */
static char *describe_steps(const Script *script)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < script->steps->len; i++) {
        const Step *step = script_step(script, i);
        const char *name = step->call ? step->call->field.name : step->launch.kernel;
        if (name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, (void *)name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    return g_strconcat("running ", *list ? list : "the steps", NULL);
}

static bool run_steps(Execution *execution)
{
    bool ok = true;
    for (guint i = 0; ok && i < execution->script->steps->len; i++)
        ok = run_step(execution, i);
    cl_int code = clFinish(execution->runtime->queue);
    if (!ok || code == CL_SUCCESS)
        return ok;
    g_autofree char *doing = describe_steps(execution->script);
    return api_check(execution->outcome, code, "%s", doing);
}

static bool run_script(Execution *execution)
{
    g_autofree char *doing = describe_steps(execution->script);
    runtime_announce(PHASE_RUN, doing);
    return execution->attempt->timed ? timing_run(execution, run_steps) : run_steps(execution);
}

GPtrArray *execution_run(Execution *execution, const GPtrArray *before)
{
    g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func((GDestroyNotify)host_buffer_free);
    const GPtrArray *buffers = execution->plan->buffers;
    bool ok = true;

    for (guint i = 0; ok && i < buffers->len; i++) {
        const Buffer *buffer = buffers->pdata[i];
        execution->memory[i] =
            memory_new(execution->runtime, before->pdata[i], buffer->fill, execution->outcome);
        ok = execution->memory[i];
    }
    ok = ok && run_script(execution);

    runtime_announce(PHASE_HOST, "reading and judging the results");
    for (guint i = 0; ok && i < buffers->len; i++) {
        g_ptr_array_add(after,
                        memory_read(execution->runtime, execution->memory[i], execution->outcome));
        ok = after->pdata[i];
    }
    release_memory(execution);
    return ok ? g_steal_pointer(&after) : NULL;
}

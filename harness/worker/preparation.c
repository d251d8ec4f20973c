/* Makes an Execution: builds a script's kernels, and sees that its launches fit them. */
#include "engines/ids.h"
#include "source/headers.h"
#include "worker/execution.h"
#include "worker/fit.h"
#include "worker/launch.h"
#include "worker/local_arrays.h"
#include "worker/programs.h"
#include "worker/widths.h"

static const char *source_of(const Execution *execution)
{
    return execution->attempt->source ? execution->attempt->source : execution->script->source;
}

/* Shakes as many of the ids as the source allows. NULL if it allows none. */
static Program *build_shaken(const Execution *execution, const Range *shape)
{
    const Attempt *attempt = execution->attempt;
    Spare spare = execution->plan->has_uneven_groups ? SPARE_ALL_IDS : SPARE_NOTHING;
    Program *shaken = NULL;

    for (; spare < SPARE_ALL_IDS; spare++) {
        g_auto(Outcome) refusal = {0};
        g_autofree char *text =
            ids_apply(source_of(execution), attempt->shake, spare, attempt->seed, shape);
        shaken = program_get(execution->runtime, text, execution->options,
                             execution->plan->group->suite->files, &refusal);
        if (shaken)
            break;
    }
    execution->report->spared = MAX(execution->report->spared, spare);
    return shaken;
}

static Program *build_for(const Execution *execution, const Range *shape)
{
    const char *source = source_of(execution);
    const Files *files = execution->plan->group->suite->files;
    const char *options = execution->options;
    g_auto(Outcome) refusal = {0};

    Program *shaken =
        execution->attempt->shake == SHAKE_NONE ? NULL : build_shaken(execution, shape);
    if (shaken)
        return shaken;
    if (!shape)
        return program_get(execution->runtime, source, options, files, execution->outcome);

    /* The source has built as it is, so a failure here is not the kernel's. */
    g_autofree char *text = ids_apply(source, SHAKE_NONE, SPARE_NOTHING, 0, shape);
    Program *flat = program_get(execution->runtime, text, options, files, &refusal);
    if (!flat)
        outcome_stop(execution->outcome, GAP_ENGINE,
                     "it needs these groups launched as rows, but then %s",
                     refusal.finding_count ? refusal.findings->message : refusal.reason);
    return flat;
}

/* PoCL 5.0, PoCL 6.0 and rusticl say that no kernel has local arrays, and then overrun. */
static uint64_t own_local_bytes(const Execution *execution, const Kernel *kernel)
{
    if (kernel->own_local_bytes)
        return kernel->own_local_bytes;
    return local_arrays_size(execution->runtime->local_arrays, source_of(execution),
                             execution->options, kernel->name);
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
    if (!kernel || error)
        return (Prepared){0};
    if (!kernel_fits(kernel, launch, own_local_bytes(execution, kernel), execution->runtime,
                     outcome)) {
        execution->report->unfit = true;
        return (Prepared){0};
    }
    if (execution->runtime->engine->watches && !kernel_respects_images(kernel, launch, outcome))
        return (Prepared){0};

    Range range = launch_range(execution->runtime, kernel, launch);
    if (!widths_allow_launch(execution->runtime, execution->plan, kernel, &range, outcome))
        return (Prepared){0};
    if (!launch_needs_flattening(execution->runtime, kernel, &range))
        return (Prepared){kernel, range};

    Program *flat = build_for(execution, &range);
    return (Prepared){flat ? program_kernel(flat, launch->kernel, name, outcome) : NULL,
                      range_as_rows(range)};
}

Execution *execution_prepare(Runtime *runtime, const Plan *plan, const Script *script,
                             const Attempt *attempt, Report *report)
{
    g_autoptr(Execution) execution = g_new(Execution, 1);
    *execution = (Execution){.runtime = runtime,
                             .plan = plan,
                             .script = script,
                             .attempt = attempt,
                             .report = report,
                             .outcome = &report->outcome,
                             .on = {runtime->context, runtime->queue, NULL}};
    execution->options =
        g_strjoin(" ", script->options ? script->options : "", attempt->options, NULL);
    execution->launches = g_new0(Prepared, script->steps->len);
    execution->on.memory = g_new0(Memory, plan->buffers->len);

    /* Some drivers cache a program by its text and options, whatever its headers hold. */
    if (script->source && headers_are_left(script->source))
        text_append(&execution->options, " -DCLVET_FILES=%u",
                    files_hash(plan->group->suite->files));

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

void execution_free(Execution *execution)
{
    g_free(execution->on.memory);
    g_free(execution->launches);
    g_free(execution->options);
    g_free(execution);
}

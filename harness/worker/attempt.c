#include "worker/attempt.h"

#include "plan/inputs.h"
#include "plan/pinning.h"
#include "plan/shortening.h"
#include "worker/execution.h"
#include "worker/features.h"
#include "worker/fit.h"
#include "worker/local_arrays.h"
#include "worker/programs.h"
#include "worker/reference.h"
#include "worker/widths.h"

static char *digest_of(const Evidence *evidence)
{
    const HostBuffer *const states[] = {evidence->after, evidence->reference};
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++) {
        for (const HostBuffer *buffer = states[i]; buffer && buffer->name; buffer++)
            g_checksum_update(checksum, (const guchar *)buffer->data, (gssize)buffer->bytes);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

static bool may_be_unwritten(const Plan *plan, const Evidence *evidence)
{
    for (guint i = 0; i < plan->checks->len; i++) {
        const Check *check = plan_check(plan, i);
        if (check->judge == judge_written && region_has_poison(check->settings, evidence))
            return true;
    }
    return false;
}

/* What the runs of one attempt start from and leave. */
typedef struct {
    HostBuffer *before, *after, *reference, *expected;
    HostBuffer *other, *again, *reference_again; /* the same from other poison, where needed */
} Runs;

static void runs_clear(Runs *runs)
{
    HostBuffer *all[] = {runs->before, runs->after, runs->reference,      runs->expected,
                         runs->other,  runs->again, runs->reference_again};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        host_buffers_free(all[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Runs, runs_clear)

/* Runs the steps from other poison. What the first run found is not found twice. */
static HostBuffer *run_again(Execution *execution, Runs *runs)
{
    Outcome *outcome = execution->outcome;
    g_auto(Outcome) second = {0};

    if (!runs->other)
        runs->other =
            inputs_make(execution->plan, execution->runtime->guard, poison_other_at, outcome);
    execution->outcome = &second;
    HostBuffer *after = runs->other ? execution_run(execution, runs->other) : NULL;
    execution->outcome = outcome;
    outcome_merge(outcome, &second, NULL);
    return after;
}

/* What goes wrong in these runs is the engine's doing, unless it says that it cannot go on. */
static void run_for_engine(Execution *subject, const HostBuffer *before)
{
    Outcome *outcome = subject->outcome;
    g_auto(Outcome) ignored = {0};

    subject->outcome = &ignored;
    while (subject->wants_rerun)
        host_buffers_free(execution_run(subject, before));
    subject->outcome = outcome;
}

static void set_schedule(const Execution *execution, unsigned schedule)
{
    const Runtime *runtime = execution->runtime;

    if (runtime->engine->vary)
        runtime->engine->vary(runtime->engine_state,
                              (Variation){execution->report->width, schedule},
                              execution->attempt->seed);
}

/* What a reproducible result is held to: the steps with their own ids, on the usual schedule. */
static HostBuffer *run_undisturbed(const Execution *subject, Runs *runs)
{
    Attempt attempt = *subject->attempt;

    attempt.shake = SHAKE_NONE;
    g_autoptr(Execution) calm = execution_prepare(subject->runtime, subject->plan, subject->script,
                                                  &attempt, subject->report);
    if (!calm)
        return NULL;
    set_schedule(calm, USUAL_SCHEDULE);
    return run_again(calm, runs);
}

/* The subject goes first, as Oclgrind loses track of unwritten memory in a place that was used. */
static bool make_runs(Execution *subject, Execution *reference, Runs *runs)
{
    const Plan *plan = subject->plan;

    /* A pinned case gets plain buffers, as it does in a short reproducer. */
    size_t guard = subject->attempt->pinned ? 0 : subject->runtime->guard;
    set_schedule(subject, subject->attempt->variation.schedule);
    runs->before = inputs_make(plan, guard, plan->poison, subject->outcome);
    runs->after = runs->before ? execution_run(subject, runs->before) : NULL;
    run_for_engine(subject, runs->before);
    runs->expected = runs->after ? inputs_expected(plan, runs->before, subject->outcome) : NULL;
    if (!runs->expected)
        return false;
    bool compares_runs = plan_has_judge(plan, judge_reproducible);
    if ((compares_runs || may_be_unwritten(plan, &(Evidence){.after = runs->after})) &&
        !subject->attempt->timed) {
        runs->again = compares_runs ? run_undisturbed(subject, runs) : run_again(subject, runs);
        if (!runs->again)
            return false;
    }
    if (!plan->has_reference)
        return true;
    set_schedule(reference, USUAL_SCHEDULE);
    runs->reference = execution_run(reference, runs->before);
    runs->reference_again = runs->reference ? run_again(reference, runs) : NULL;
    return runs->reference_again;
}

static void judge(const Execution *subject, const Runs *runs)
{
    const Plan *plan = subject->plan;
    Evidence evidence = {subject->outcome,
                         runs->before,
                         runs->after,
                         runs->reference,
                         runs->expected,
                         runs->again,
                         device_flushed_size(&subject->runtime->info, subject->options)};

    if (subject->attempt->digest)
        subject->report->digest = digest_of(&evidence);
    if (subject->attempt->pinned)
        subject->report->outputs = plan_outputs(plan, runs->after);
    if (runs->reference && !reference_is_sound(plan, &evidence, runs->reference_again))
        return;
    for (guint i = 0; i < plan->checks->len; i++)
        plan_check(plan, i)->judge(plan_check(plan, i)->settings, &evidence);
}

static void run_plan(Runtime *runtime, const Plan *plan, const Attempt *attempt, Report *report)
{
    /* The reference is what the rest is measured by, so it is never replaced. */
    const Attempt as_written = {.id = attempt->id,
                                .options = attempt->options,
                                .shake = attempt->digest ? attempt->shake : SHAKE_NONE};
    const Engine *engine = runtime->engine;
    Outcome *outcome = &report->outcome;

    g_autoptr(Execution) subject = execution_prepare(runtime, plan, &plan->script, attempt, report);
    g_autoptr(Execution) reference =
        subject ? execution_prepare(runtime, plan, &plan->reference, &as_written, report) : NULL;
    g_auto(Runs) runs = {0};
    if (!reference)
        return;
    const WatchedCase watched = {
        .setup = &runtime->setup,
        .info = &runtime->info,
        .device = runtime->device,
        .context = runtime->context,
        .lock_step = plan->lock_step,
        .time_limit = attempt->time_limit,
        .outcome = outcome,
        .enqueue = runtime_enqueue,
        .building = runtime_building,
        .worker = runtime,
    };
    if (engine->begin_case)
        engine->begin_case(runtime->engine_state, &watched);
    bool ran = make_runs(subject, reference, &runs);

    if (engine->vary) {
        Heeded heeded = engine->take_heeded(runtime->engine_state);
        report->heeded.width |= heeded.width;
        report->heeded.schedule = heeded.schedule;
    }

    if (engine->launcher) {
        DeviceBuild build = engine->launcher->tell_build(runtime->engine_state);
        report->macros = g_strdup(build.macros);
        report->width = build.width;
    }

    /* What an abandoned kernel leaves behind says nothing about the kernel. */
    bool finished = !engine->collect ||
                    engine->collect(runtime->engine_state, plan->group->suite->files, outcome);
    report->judged = ran && finished;
    if (!report->judged)
        return;
    if (plan->inconclusive && !attempt->timed)
        outcome_stop(outcome, GAP_SKIP, "%s", plan->inconclusive);
    judge(subject, &runs);

    /* With no kernel to blame, checks that fail show a mistake in the suite. */
    if (plan->idle && outcome->finding_count && !attempt->timed) {
        outcome_clear(outcome);
        outcome_stop(outcome, GAP_ERROR, "%s", plan->inconclusive);
    }
}

/* The built-in suites have cases for one vendor's GPUs, for which no simulator stands in. */
static Gap gap_of_skip(const Runtime *runtime, const Suite *suite)
{
    bool is_built_in = suite->origin == EMBEDDED && !suite->sources;
    return is_built_in ? GAP_SKIP : runtime_lack_of_room(runtime);
}

/* A built-in suite has launches for the largest devices too, and means each only where it fits. */
static void skip_if_over_limit(Outcome *outcome)
{
    if (outcome_kinds(outcome) != KIND_BIT(KIND_OVER_LIMIT))
        return;
    g_autofree char *reason = g_strdup(outcome->findings->message);
    outcome_clear(outcome);
    outcome_stop(outcome, GAP_SKIP, "%s", reason);
}

static bool fits_device(const Plan *plan, const Runtime *runtime, Outcome *outcome)
{
    bool fits = plan_fits(plan, runtime, outcome);
    if (plan->group->suite->origin == EMBEDDED)
        skip_if_over_limit(outcome);
    return fits;
}

Report attempt_run(Runtime *runtime, const Suite *suite, const Attempt *attempt)
{
    const Group *group = suite_group_of(suite, attempt->id);
    g_autoptr(GError) error = NULL;
    Report report = {0};
    g_autoptr(Plan) plan = widths_plan_case(runtime, group, attempt, &report, &error);

    if (plan)
        inputs_replace(plan, attempt->inputs);
    if (plan && attempt->length)
        plan_shorten(plan, attempt->length);
    if (plan && attempt->pinned)
        plan_pin(plan, attempt->pinned);
    if (plan && attempt->poisoned)
        plan->poison = poison_at;
    g_autofree char *lack =
        plan && plan->lacks ? feature_describe_lack(&runtime->info, plan->lacks) : NULL;
    programs_trim(runtime);
    local_arrays_trim(runtime->local_arrays);
    if (!plan || (runtime->engine->flaws.needs_fresh_context && !runtime_renew(runtime, &error)))
        outcome_stop(&report.outcome, GAP_ERROR, "%s", error->message);
    else if (lack)
        outcome_stop(&report.outcome, *runtime->info.gpu ? GAP_SKIP : runtime_lack(runtime), "%s",
                     lack);
    else if (plan->skip)
        outcome_stop(&report.outcome, gap_of_skip(runtime, suite), "%s", plan->skip);
    else if (fits_device(plan, runtime, &report.outcome))
        run_plan(runtime, plan, attempt, &report);
    else
        report.unfit = true;
    return report;
}

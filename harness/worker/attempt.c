#include "worker/attempt.h"

#include "oracles/oracle.h"
#include "plan/inputs.h"
#include "worker/execution.h"
#include "worker/fit.h"
#include "worker/programs.h"

static char *digest_of(const GPtrArray *after, const GPtrArray *expected)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < after->len * (expected ? 2 : 1); i++) {
        const HostBuffer *image = (i < after->len ? after : expected)->pdata[i % after->len];
        g_checksum_update(checksum, host_buffer_data(image), (gssize)image->bytes);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

static void judge(const Plan *plan, const GPtrArray *before, const GPtrArray *after,
                  const GPtrArray *expected, Outcome *outcome)
{
    g_autofree void **before_data = host_buffers_data(before);
    g_autofree void **after_data = host_buffers_data(after);
    g_autofree void **expected_data = expected ? host_buffers_data(expected) : NULL;
    Evidence evidence = {plan, before_data, after_data, expected_data};
    oracles_judge(&evidence, outcome);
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
    g_autoptr(GPtrArray) before =
        reference ? inputs_make(plan, memory_guard(runtime), outcome) : NULL;
    if (!before)
        return;

    bool has_reference = plan->reference.steps->len > 0;
    g_autoptr(GPtrArray) expected = has_reference ? execution_run(reference, before) : NULL;
    g_autoptr(GPtrArray) after = expected || !has_reference ? execution_run(subject, before) : NULL;

    /* What an abandoned kernel leaves behind says nothing about the kernel. */
    bool finished = !engine->collect ||
                    engine->collect(runtime->engine_state, plan->group->suite->files, outcome);
    report->judged = after && finished;
    if (report->judged && attempt->digest)
        report->digest = digest_of(after, expected);
    if (report->judged)
        judge(plan, before, after, expected, outcome);
}

Report attempt_run(Runtime *runtime, const Suite *suite, const Attempt *attempt)
{
    const Group *group = suite_group_of(suite, attempt->id);
    g_autoptr(GError) error = NULL;
    g_autoptr(Plan) plan = plan_case(group, attempt->id, attempt->seed, &runtime->info, &error);
    Report report = {0};

    if (plan)
        inputs_replace(plan, attempt->inputs);
    programs_trim(runtime);
    /* Oclgrind's record of what is initialized goes wrong once it reuses a buffer's place. */
    if (!plan || (runtime->engine->simulates && !runtime_renew(runtime, &error)))
        outcome_stop(&report.outcome, GAP_ERROR, "%s", error->message);
    else if (plan->skip)
        outcome_stop(&report.outcome, GAP_SKIP, "%s", plan->skip);
    else if (plan_fits(plan, runtime, &report.outcome))
        run_plan(runtime, plan, attempt, &report);
    return report;
}

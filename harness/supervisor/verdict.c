/* Chooses the ways in which a case is run, and turns what they found into a status. */
#include "supervisor/verdict.h"

#include "supervisor/case_run.h"

/* ---- The ways ---- */

static void add_small_limits(CaseRun *run, Report *report)
{
    EngineSetup setup = run->how->setup;
    setup.group_size = SMALL_GROUP_SIZE;
    setup.local_memory = SMALL_LOCAL_MEMORY;

    g_auto(Report) small = run_setup(run, setup);
    g_autofree char *condition = g_strdup_printf("with --max-group-size %d --local-memory %d",
                                                 SMALL_GROUP_SIZE, SMALL_LOCAL_MEMORY);
    if (small.outcome.gap != GAP_ERROR)
        small.outcome.gap = GAP_NONE; /* the case need not fit so small a device */
    report_merge(report, &small, condition);
}

static void add_shaken(CaseRun *run, Shake way, Report *report)
{
    Attempt attempt = run->attempt;
    attempt.shake = way;
    g_auto(Report) shaken = run_instead(run, attempt, run_setup, run->how->setup);

    if (shaken.spared == SPARE_ALL_IDS)
        outcome_note(&report->outcome, "not shaken: a kernel uses assembly or a vendor's built-in "
                                       "function, has uneven groups, or undefines its ids");
    if (shaken.spared == SPARE_LOCAL_IDS)
        outcome_note(&report->outcome,
                     "only the groups are shaken: a kernel uses sub-groups, or a scan or "
                     "broadcast of its group");
    if (shaken.outcome.gap == GAP_SKIP && !shaken.judged)
        outcome_note(&report->outcome, "not shaken: %s", shaken.outcome.reason);
    if (shaken.outcome.gap == GAP_SKIP)
        shaken.outcome.gap = GAP_NONE;
    report_merge(report, &shaken,
                 way == SHAKE_REVERSED ? "only with ids reversed, so order matters"
                                       : "only with ids shuffled, so order matters");
}

static Report run_all_ways(CaseRun *run)
{
    const CaseOptions *how = run->how;
    const Engine *engine = how->setup.engine;
    Report report = run_setup(run, how->setup);

    if (engine->has_own_device)
        confirm_refusal(run, &report);
    if (how->all_engines)
        add_other_engines(run, &report);
    if (how->small_limits && engine->has_own_device && run->subject->reads_limits &&
        may_go_on(run, &report))
        add_small_limits(run, &report);
    for (Shake way = SHAKE_REVERSED; how->shake && way <= SHAKE_SEEDED; way++) {
        if (may_go_on(run, &report))
            add_shaken(run, way, &report);
    }
    return report;
}

static Report run_repeatedly(CaseRun *run)
{
    Report total = {0};
    unsigned passes = 0;
    unsigned failures = 0;

    for (unsigned turn = 0; turn < MAX(run->how->repeat, 1); turn++) {
        Report report = run_all_ways(run);
        failures += report.outcome.finding_count > 0;
        passes += report.outcome.finding_count == 0 && !report.outcome.gap;
        report_merge(&total, &report, NULL);
        if (total.outcome.gap == GAP_SKIP && !failures)
            break;
    }
    if (passes && failures) {
        run->flaky = true;
        outcome_note(&total.outcome, "it failed %u of %u times", failures, run->how->repeat);
    }
    return total;
}

/* ---- The status ---- */

static Status failure_status(const CaseRun *run, const Outcome *outcome)
{
    unsigned kinds = outcome_kinds(outcome);
    if (run->flaky)
        return STATUS_FLAKY;
    if (kinds & KIND_BIT(KIND_CRASH))
        return STATUS_CRASH;
    return kinds & KIND_BIT(KIND_TIMEOUT) ? STATUS_TIMEOUT : STATUS_FAIL;
}

static Status decide(const CaseRun *run, Outcome *outcome)
{
    const CaseOptions *how = run->how;
    bool found = outcome->finding_count > 0;
    const Waiver *waiver =
        found ? find_waiver(run, outcome)
              : waivers_expect(how->waivers, how->device, run->subject->id, how->setup.engine);

    if (found && !waiver)
        return failure_status(run, outcome);
    /* A waiver covers its findings, and never what went unchecked. */
    if (outcome->gap)
        return found || outcome->gap > GAP_SKIP ? STATUS_ERROR : STATUS_SKIP;
    if (!waiver)
        return STATUS_PASS;

    g_free(outcome->reason);
    outcome->reason = g_strstrip(g_strdup(waiver->reason));
    if (!found)
        outcome_note(outcome, "it passed; narrow or remove the waiver at %s:%u", waiver->node->file,
                     waiver->node->line);
    return found ? STATUS_XFAIL : STATUS_XPASS;
}

Verdict verdict_reach(Workers *workers, const CaseOptions *how, const Case *subject)
{
    g_autofree char *options = compiler_options(subject->compiler, how->attempt.options);
    const Node *unrecorded = node_get(subject->group->node, "unrecorded");
    CaseRun run = {workers, how, subject, how->attempt, false};
    Report report = {0};

    if (unrecorded && how->setup.engine->watches) {
        outcome_stop(&report.outcome, GAP_ERROR, "%s", unrecorded->text);
        return (Verdict){STATUS_ERROR, report};
    }
    run.attempt.id = subject->plain_id;
    run.attempt.options = options;
    run.attempt.timeout = subject->timeout;
    if (subject->left_out)
        outcome_stop(&report.outcome, GAP_ENGINE, "%s", subject->left_out);
    else
        report = run_repeatedly(&run);
    point_to_other_engine(&run, &report);
    if (how->must_run && !report.judged && report.outcome.gap == GAP_SKIP)
        report.outcome.gap = GAP_ERROR;
    if (report.outcome.finding_count && group_get(subject->group, "guessed"))
        outcome_note(&report.outcome,
                     "the suite still holds the guesses of clvet init, so a wrong size or value "
                     "may be the cause; check them, and then remove 'guessed'");
    Status status = decide(&run, &report.outcome);
    return (Verdict){status, report};
}

void verdict_clear(Verdict *verdict)
{
    report_clear(&verdict->report);
}

void verdict_to_record(const Verdict *verdict, json_t *record)
{
    json_set_text(record, "status", status_name(verdict->status));
    report_to_record(&verdict->report, record);
}

/* The whole policy from attempts to a verdict is in this file, from one attempt at the top to the
 * status at the bottom. */
#include "supervisor/verdict.h"

#include "program/uses.h"
#include "supervisor/host_fault.h"
#include "supervisor/referee.h"
#include "supervisor/variations.h"

#include <inttypes.h>

typedef struct {
    Workers *workers;
    const CaseOptions *how;
    const Case *subject;
    Attempt attempt;
    bool flaky;
} CaseRun;

/* ---- One attempt ---- */

/* A worker that died, or a driver that refused, for want of disk or memory has found nothing. */
static bool excuse_host_fault(Report *report, const Ending *ending)
{
    Outcome *outcome = &report->outcome;
    Finding *last = outcome->finding_count ? &outcome->findings[outcome->finding_count - 1] : NULL;
    bool refused = last && (last->kind == KIND_BUILD_ERROR || last->kind == KIND_API_ERROR) &&
                   !last->places[0].file;
    if (!refused && ending->receipt != DIED)
        return false;

    g_autofree char *said = g_strconcat(ending->complaints, refused ? last->detail : NULL, NULL);
    g_autofree char *fault =
        host_fault(said, ending->signal,
                   refused ? last->kind == KIND_BUILD_ERROR : ending->phase == PHASE_BUILD);
    if (!fault)
        return false;
    outcome_stop(outcome, GAP_ERROR, "%s: %s%s; with more room, --resume tries the case again",
                 fault, refused ? "" : "the worker ", refused ? last->message : ending->how);
    if (refused)
        finding_clear(&outcome->findings[--outcome->finding_count]);
    return true;
}

static Facts facts_of(const Ending *ending)
{
    return (Facts){.kernel = *ending->kernel ? ending->kernel : NULL,
                   .account = ending->how,
                   .code = ending->signal};
}

/* Leaves `ending->receipt` DIED only for a crash that the caller must account for. */
static Report try_once(const CaseRun *run, const EngineSetup *setup, const Attempt *attempt,
                       Ending *ending)
{
    Report report = workers_run(run->workers, setup, run->subject->group->suite, attempt,
                                run->subject->cost, ending);
    if (excuse_host_fault(&report, ending)) {
        workers_retire(run->workers, setup); /* it would remember the failed build */
        ending->receipt = RECEIVED;
    }
    if (ending->receipt == TIMED_OUT && ending->phase == PHASE_HOST)
        outcome_stop(&report.outcome, GAP_ERROR, "%s", ending->how);
    else if (ending->receipt == TIMED_OUT)
        outcome_add(&report.outcome, RULE_TIMEOUT, facts_of(ending));
    return report;
}

/* A simulator holds every fault of a kernel, so its crash is its own. Without its fragile checks,
 * the others may still find something. */
static Report survive_simulator(const CaseRun *run, EngineSetup setup, const Attempt *attempt,
                                const Ending *crash)
{
    Ending ending;
    setup.ignored |= setup.engine->flaws.fragile;
    Report report = {0};

    if (setup.engine->flaws.fragile)
        report = try_once(run, &setup, attempt, &ending);
    outcome_stop(&report.outcome, GAP_ERROR, "%s itself %s%s", setup.engine->title, crash->how,
                 report.judged ? "; it ran to the end without its check for uninitialized values"
                               : "");
    return report;
}

/* A crash is tried again in a new worker, if other cases came before it or its launch is not known.
 */
static Report run_attempt(CaseRun *run, const EngineSetup *setup, Shake shake, bool digest)
{
    Attempt attempt = run->attempt;
    Ending first;
    Ending second;

    attempt.shake = shake;
    attempt.digest = digest;
    Report report = try_once(run, setup, &attempt, &first);
    if (first.receipt != DIED)
        return report;

    second = first;
    bool needs_launch =
        first.phase == PHASE_RUN && !first.is_one_launch && !setup->engine->has_own_device;
    if ((*first.previous || needs_launch) && !run->how->hasty) {
        attempt.stepwise = true;
        report_clear(&report);
        report = try_once(run, setup, &attempt, &second);
    }
    if (second.receipt == DIED && setup->engine->has_own_device) {
        report_clear(&report);
        return survive_simulator(run, *setup, &attempt, &second);
    }
    if (second.receipt == DIED && setup->engine->rewrites_kernels && second.phase == PHASE_BUILD) {
        outcome_stop(&report.outcome, GAP_ENGINE, "the worker %s", second.how);
    } else if (second.receipt == DIED) {
        outcome_add(&report.outcome, RULE_CRASH, facts_of(&second));
    } else if (!setup->engine->has_own_device && report.outcome.finding_count == 0) {
        /* Something crashed, and the run must not read as clean; but perhaps not this case. */
        outcome_add(&report.outcome, RULE_CRASH_IN_USED_WORKER, facts_of(&first));
        if (*first.previous)
            outcome_note(&report.outcome, "the case before it in that worker was %s",
                         first.previous);
        run->flaky = true;
    }
    return report;
}

/* ---- Stores of one value ---- */

static bool has_store_race(const Outcome *outcome, const Outcome *known)
{
    for (size_t i = 0; i < outcome->finding_count; i++) {
        if (outcome->findings[i].two_stores && !outcome_has_site(known, &outcome->findings[i]))
            return true;
    }
    return false;
}

/* Whether a run with the work-items reversed really happened, and left what `forward` did. */
static bool order_is_harmless(CaseRun *run, const EngineSetup *setup, Report *forward)
{
    g_auto(Report) reversed = run_attempt(run, setup, SHAKE_REVERSED, true);
    bool same = reversed.judged && reversed.spared == SPARE_NOTHING &&
                reversed.outcome.gap <= forward->outcome.gap &&
                g_strcmp0(reversed.digest, forward->digest) == 0;

    for (size_t i = 0; same && i < reversed.outcome.finding_count; i++)
        same = outcome_has_site(&forward->outcome, &reversed.outcome.findings[i]);
    forward->seconds += reversed.seconds;
    return same;
}

/* A flawed engine either lets all stores of equal values pass, and with them some real races, or
 * reports them all, harmless ones too. So a race that only the strict setting sees counts unless
 * the order of the work-items is shown to make no difference to any buffer. */
static Report run_stores(CaseRun *run, EngineSetup setup)
{
    Report strict = run_attempt(run, &setup, run->attempt.shake, false);
    if (!setup.engine->flaws.misjudges_equal_stores || !strict.judged ||
        !has_store_race(&strict.outcome, &(Outcome){0}))
        return strict;

    setup.allow_equal_stores = true;
    Report lenient = run_attempt(run, &setup, SHAKE_NONE, true);
    bool harmless = lenient.judged && has_store_race(&strict.outcome, &lenient.outcome) &&
                    order_is_harmless(run, &setup, &lenient);

    for (size_t i = 0; i < strict.outcome.finding_count; i++) {
        Finding *race = &strict.outcome.findings[i];
        const Place *place = &race->places[0];
        if (outcome_has_site(&lenient.outcome, race))
            continue;
        if (harmless && race->two_stores)
            outcome_note(&lenient.outcome,
                         "%s:%" PRId64 ": several work-items store the same value here",
                         place->file ? place->file : "?", place->line);
        else
            outcome_take(&lenient.outcome, race);
    }
    if (strict.outcome.gap)
        outcome_stop(&lenient.outcome, strict.outcome.gap, "%s", strict.outcome.reason);
    lenient.seconds += strict.seconds;
    report_clear(&strict);
    return lenient;
}

/* ---- Blind spots ---- */

/* Has the best simulator look for the unwritten values that another engine cannot follow. */
static void fill_blind_spot(CaseRun *run, EngineSetup setup, const char *cause, Report *report)
{
    const Engine *blind = setup.engine;
    Outcome *outcome = &report->outcome;

    setup.engine = engine_simulator();
    g_auto(Report) second = run_stores(run, setup);
    for (size_t i = 0; i < second.outcome.finding_count; i++) {
        if (second.outcome.findings[i].kind == KIND_UNINITIALIZED)
            outcome_take(outcome, &second.outcome.findings[i]);
    }
    if (second.judged)
        outcome_note(outcome, "%s loses track of unwritten values in %s, so %s looked for those",
                     blind->title, cause, setup.engine->title);
    else
        outcome_stop(outcome, GAP_ENGINE, "it loses track of unwritten values in %s", cause);
    report->seconds += second.seconds;
}

static Report run_with_aid(CaseRun *run, EngineSetup setup)
{
    const Case *subject = run->subject;
    const Flaws *flaws = &setup.engine->flaws;
    const char *cause = flaws->loses_track_in && subject->source
                            ? flaws->loses_track_in(subject->source, subject->has_images)
                            : NULL;
    if (!cause)
        return run_stores(run, setup);

    EngineSetup blinkered = setup;
    blinkered.ignored |= KIND_BIT(KIND_UNINITIALIZED);
    Report report = run_stores(run, blinkered);
    if (report.judged && !run->how->unaided)
        fill_blind_spot(run, setup, cause, &report);
    return report;
}

/* ---- Further attempts ---- */

/* The waiver of the first finding, if each finding has one. */
static const Waiver *find_waiver(const CaseRun *run, const Outcome *outcome)
{
    const Waiver *first = NULL;
    for (size_t i = outcome->finding_count; i-- > 0;) {
        first = waivers_cover(run->how->waivers, run->how->device, run->subject->id,
                              &outcome->findings[i], run->flaky);
        if (!first)
            return NULL;
    }
    return first;
}

/* A waived finding must not keep the later attempts from finding others. */
static bool may_go_on(const CaseRun *run, const Report *report)
{
    return report->judged && report->outcome.gap <= GAP_SKIP &&
           (report->outcome.finding_count == 0 || find_waiver(run, &report->outcome));
}

/* A case under one setup, for variations_run(). */
typedef struct {
    CaseRun *run;
    EngineSetup setup;
} Varied;

static Report run_variation(void *context, Variation variation)
{
    const Varied *varied = context;
    CaseRun run = *varied->run;

    run.attempt.variation = variation;
    Report report = run_with_aid(&run, varied->setup);
    varied->run->flaky |= run.flaky;
    if (!report.width)
        report.width = variation.width; /* the worker did not answer */
    return report;
}

static bool may_vary_on(void *context, const Report *report)
{
    return may_go_on(((const Varied *)context)->run, report);
}

static Report run_setup(CaseRun *run, EngineSetup setup);

static Report run_for_referee(void *context, EngineSetup setup, const Attempt *attempt)
{
    CaseRun run = *(const CaseRun *)context;

    run.attempt = *attempt;
    return run_setup(&run, setup);
}

static Report run_refereed(CaseRun *run, const EngineSetup *setup, Shake shake)
{
    Report report = run_attempt(run, setup, shake, false);
    Referee referee = {.run = run_for_referee,
                       .context = run,
                       .engine = setup->engine,
                       .device = run->how->device,
                       .subject = run->subject,
                       .attempt = run->attempt};

    referee.attempt.shake = shake;
    if (setup->engine->rewrites_kernels)
        referee_settle(&referee, &report);
    return report;
}

static Report run_setup(CaseRun *run, EngineSetup setup)
{
    const Varier varier = {run_variation, may_vary_on, &(Varied){run, setup}};

    if (setup.engine->rewrites_kernels)
        return run_refereed(run, &setup, run->attempt.shake);
    if (!setup.engine->vary)
        return run_with_aid(run, setup);
    return variations_run(&varier, run->attempt.variation.width);
}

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

static bool takes_case(const Engine *engine, const Case *subject)
{
    return subject->audited || !engine->flaws.small_cases_only;
}

static void note_disagreement(Outcome *outcome, unsigned kinds, const Engine *finder,
                              const Engine *other)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        if (kinds & other->watches & KIND_BIT(kind))
            outcome_note(outcome, "the engines disagree: %s finds %s, and %s does not",
                         finder->title, kind_names[kind], other->title);
    }
}

/* What any engine finds counts. Where a case is beyond one of them, the others answer alone. `ours`
 * has the kinds that the first engine has found. */
static void add_second_opinion(CaseRun *run, const Engine *other, unsigned ours, Report *report)
{
    const Engine *first = run->how->setup.engine;
    EngineSetup setup = run->how->setup;
    setup.engine = other;
    g_auto(Report) second = run_setup(run, setup);
    unsigned known = outcome_kinds(&report->outcome);
    unsigned theirs = outcome_kinds(&second.outcome);

    if (!second.judged && !(theirs & AUDIT_KINDS)) {
        const char *why =
            second.outcome.reason ? second.outcome.reason : second.outcome.findings->message;
        outcome_note(&report->outcome, "%s gives no second opinion: %s", other->title, why);
        return;
    }
    if (report->outcome.gap == GAP_ENGINE && !ours && second.judged && !second.outcome.gap) {
        outcome_note(&report->outcome, "%s gives no second opinion: %s", first->title,
                     report->outcome.reason);
        report->outcome.gap = GAP_NONE;
        g_clear_pointer(&report->outcome.reason, g_free);
    }
    note_disagreement(&report->outcome, ours & ~theirs, first, other);
    if (report->judged)
        note_disagreement(&report->outcome, theirs & ~ours, other, first);
    g_autofree char *condition = g_strconcat("found by ", other->title, NULL);
    for (size_t i = 0; i < second.outcome.finding_count; i++) {
        Finding *finding = &second.outcome.findings[i];
        if (!(known & KIND_BIT(finding->kind)))
            finding_qualify(outcome_take(&report->outcome, finding), condition);
    }
    report->seconds += second.seconds;
}

static Report run_once_with(const CaseRun *run, const Engine *engine)
{
    Ending ending;
    return try_once(run, &(EngineSetup){.engine = engine}, &run->attempt, &ending);
}

/* A case that is too large for a real device as well is skipped, as it is by clvet run. */
static void skip_if_past_devices_limits(const CaseRun *run, Report *report)
{
    if (!report->unfit || report->outcome.gap != GAP_ENGINE)
        return;
    g_auto(Report) plain = run_once_with(run, &engine_plain);
    if (plain.unfit)
        report->outcome.gap = GAP_SKIP;
}

/* Whether the virtual GPU's compiler or a real device's accepts what this engine's does not. An
 * engine with only part of the language is not believed unless one of them agrees. */
static bool may_build_elsewhere(const CaseRun *run)
{
    const Engine *engine = run->how->setup.engine;
    const Engine *const judges[] = {engine_simulator(), &engine_plain};
    bool is_confirmed = !engine->flaws.partial_language;

    for (size_t i = 0; i < G_N_ELEMENTS(judges); i++) {
        if (judges[i] == engine)
            continue;
        g_auto(Report) report = run_once_with(run, judges[i]);
        if (outcome_kinds(&report.outcome) & KIND_BIT(KIND_BUILD_ERROR))
            is_confirmed = true;
        else if (report.judged || report.outcome.finding_count || report.outcome.gap != GAP_ERROR)
            return true;
    }
    return !is_confirmed;
}

static char *suggest_alternative(const Engine *engine)
{
    return g_strdup_printf("if %s lacks something that this kernel uses, try --engine %s",
                           engine->title, engine_alternative(engine)->name);
}

/* A kernel that a simulator does not build may well be right, and use a vendor's extension. */
static void excuse_engines_compiler(const CaseRun *run, Report *report)
{
    Outcome *outcome = &report->outcome;
    if (outcome_kinds(outcome) != KIND_BIT(KIND_BUILD_ERROR))
        return;

    const Finding *error = outcome->findings;
    const char *line = error->places[0].source;
    bool is_assembly = line && source_may_use(line, USE_ASSEMBLY);
    if (is_assembly || may_build_elsewhere(run)) {
        g_autofree char *message = g_strdup(error->message);
        outcome_clear(outcome);
        outcome_stop(outcome, GAP_ENGINE, "its compiler lacks something (%s)", message);
    }
}

static void add_shaken(CaseRun *run, Shake way, Report *report)
{
    g_auto(Report) shaken = run_refereed(run, &run->how->setup, way);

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

    if (engine->has_own_device) {
        excuse_engines_compiler(run, &report);
        skip_if_past_devices_limits(run, &report);
    }
    unsigned kinds = outcome_kinds(&report.outcome);
    for (const Engine *const *other = auditors; how->all_engines && *other; other++) {
        if (*other != engine && takes_case(*other, run->subject))
            add_second_opinion(run, *other, kinds, &report);
    }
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

/* Says which kernels went unchecked, and what would check them. */
static void point_to_other_engine(const CaseRun *run, Report *report)
{
    const Case *subject = run->subject;
    const Engine *engine = run->how->setup.engine;
    const Engine *other = engine_alternative(engine);
    Outcome *outcome = &report->outcome;

    if (outcome->gap == GAP_ERROR && engine->flaws.partial_language && !report->judged) {
        g_autofree char *advice = suggest_alternative(engine);
        text_append(&outcome->reason, "; %s", advice);
    }
    if (outcome->gap != GAP_ENGINE)
        return;

    g_autofree char *why = outcome->reason;
    outcome->reason = text_format("%s did not check %s: %s; ", engine->title,
                                  subject->kernels ? subject->kernels : "this case", why);
    if (run->how->all_engines)
        text_append(&outcome->reason, "no other engine can check it either");
    else
        text_append(&outcome->reason, "use --engine %s", other->name);
}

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

#include "shrinking/failure.h"

#include "plan/widths.h"
#include "supervisor/devices.h"
#include "supervisor/driver_settings.h"
#include "support/error.h"
#include "worker/widths.h"

void failure_free(Failure *failure)
{
    if (!failure)
        return;
    workers_free(failure->workers);
    specimen_free(failure->original);
    g_free(failure->device);
    g_free((char *)failure->how.attempt.options);
    g_free(failure);
}

static CaseOptions how_to_run(const Failure *failure, const Specimen *specimen)
{
    CaseOptions how = failure->how;

    how.device = failure->device;
    how.attempt.seed = specimen->seed;
    how.attempt.inputs = specimen->inputs;
    how.attempt.length = specimen->length;
    how.attempt.source = specimen->source;
    how.attempt.pinned = specimen->pinned;
    return how;
}

void failure_run(const Failure *failure, Workers *workers, Specimen *specimen)
{
    const Case subject = case_of_plan(specimen->plan);
    const CaseOptions how = how_to_run(failure, specimen);

    verdict_clear(&specimen->verdict);
    specimen->verdict = verdict_reach(workers, &how, &subject);
}

Verdict failure_simulate(const Failure *failure, Workers *workers, const Specimen *specimen,
                         Shake shake)
{
    const Case subject = case_of_plan(specimen->plan);
    CaseOptions how = how_to_run(failure, specimen);

    how.setup = engine_posing_as(failure->device);
    how.attempt.shake = shake;
    return verdict_reach(workers, &how, &subject);
}

Triage *failure_triage(const Failure *failure, const GPtrArray *devices, const Specimen *specimen,
                       bool pin)
{
    const Case subject = case_of_plan(specimen->plan);
    const CaseOptions how = how_to_run(failure, specimen);

    workers_set_timeout(failure->workers, failure->settings.timeout);
    return triage_new(failure->workers, &how, devices, &subject, &specimen->verdict, pin);
}

bool failure_shows(const Failure *failure, const Specimen *specimen)
{
    /* A flaky one crashed in a used worker only, so an earlier case is to blame. */
    return (outcome_kinds(&specimen->verdict.report.outcome) & KIND_BIT(failure->kind)) &&
           specimen->verdict.status != STATUS_FLAKY;
}

double failure_timeout(const Failure *failure, const Specimen *specimen, double seconds)
{
    seconds += (double)specimen->plan->cost / failure->how.setup.engine->cost_per_second;
    return failure->settings.timeout > 0 ? MIN(seconds, failure->settings.timeout) : seconds;
}

static DeviceInfo *choose_device(const FailureQuery *query, EngineSetup setup, GError **error)
{
    g_autoptr(GPtrArray) meant = devices_find(&setup, query->device, error);
    if (meant && meant->len > 1) {
        fail(error, "a reproducer is for one device, but '%s' means %u", query->device, meant->len);
        return NULL;
    }
    return meant ? g_ptr_array_steal_index(meant, 0) : NULL;
}

/* A failure yet to be shown. */
static Failure *prepare(const FailureQuery *query, EngineSetup setup, GError **error)
{
    const Case *subject = query->subject;
    g_autoptr(Failure) failure = g_new0(Failure, 1);

    failure->how.setup = setup;
    failure->how.unaided = true;
    failure->how.attempt.options =
        g_strstrip(compiler_options(subject->compiler, query->how.attempt.options));
    failure->device = choose_device(query, setup, error);
    if (!failure->device)
        return NULL;
    if (subject->compiler && !compiler_is_offered(subject->compiler, failure->device)) {
        fail(error, "%s does not offer that version of OpenCL C or size of sub-group",
             failure->device->name);
        return NULL;
    }
    failure->settings =
        (WorkerSettings){.device = failure->device->index, .timeout = query->settings.timeout};
    failure->workers = workers_new(&failure->settings);
    failure->original = specimen_new(subject->group, subject->plain_id, query->how.attempt.seed,
                                     NULL, failure->device, error);
    return failure->original ? g_steal_pointer(&failure) : NULL;
}

static bool occurs(Failure *failure, const char *where, GString *story)
{
    failure_run(failure, failure->workers, failure->original);
    const Outcome *outcome = &failure->original->verdict.report.outcome;
    Status status = failure->original->verdict.status;

    failure->kind = kind_at_root(outcome_kinds(outcome), KIND_BUILD_ERROR);
    g_string_append_printf(story, "\n  %s: %s%s%s", where, status_name(status),
                           outcome->reason ? ": " : "", outcome->reason ? outcome->reason : "");
    return status_is_failure(status);
}

static Failure *find_on_device(const FailureQuery *query, GString *story, GError **error)
{
    g_autoptr(Failure) failure = prepare(query, query->how.setup, error);
    if (!failure)
        return NULL;
    const char *const places[] = {failure->device->name, "with ids reversed", "with ids shuffled"};

    for (Shake way = SHAKE_NONE; way <= (query->how.shake ? SHAKE_SEEDED : SHAKE_NONE); way++) {
        failure->how.attempt.shake = way;
        if (occurs(failure, places[way], story))
            return g_steal_pointer(&failure);
    }
    return NULL;
}

/* Specialised code can also turn a kernel's own fault into a crash, so this comes after the audits.
 */
static Failure *find_with_own_defaults(const FailureQuery *query, GString *story, GError **error)
{
    g_autoptr(Failure) failure = prepare(query, query->how.setup, error);
    bool shows = failure && failure->device->compiles_at_launch && driver_use_own_defaults() &&
                 occurs(failure, "with the driver's own defaults", story);
    return shows ? g_steal_pointer(&failure) : NULL;
}

/* Keeps to the width that showed the failure. A smaller case may need another schedule, so those
 * stay free. */
static void keep_width(Failure *failure)
{
    Specimen *original = failure->original;
    const Report *report = &original->verdict.report;
    unsigned width = report->showed[failure->kind].width;
    bool shapes_plan = widths_shape_plan(original->plan, &failure->how.setup, failure->device);

    if (report->heeded.width || shapes_plan)
        failure->how.attempt.variation.width = width;
    if (!shapes_plan || !width)
        return;
    device_narrow(failure->device, width);
    Plan *plan =
        plan_case(original->plan->group, original->plan->id, original->seed, failure->device, NULL);
    if (plan) {
        plan_free(original->plan);
        original->plan = plan;
    }
}

static Failure *find_in_audit(const FailureQuery *query, const Engine *engine, bool small,
                              GString *story)
{
    EngineSetup setup = query->how.setup;
    setup.engine = engine;
    if (small) {
        setup.group_size = SMALL_GROUP_SIZE;
        setup.local_memory = SMALL_LOCAL_MEMORY;
    }
    g_autofree char *where = g_strconcat(engine->title, small ? " with small limits" : NULL, NULL);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Failure) failure = prepare(query, setup, &cause);

    if (!failure)
        g_string_append_printf(story, "\n  %s: not tried: %s", where, cause->message);
    if (!failure || !occurs(failure, where, story))
        return NULL;
    keep_width(failure);
    return g_steal_pointer(&failure);
}

static Failure *find_with_engine(const FailureQuery *query, const Engine *engine, GString *story)
{
    const Case *subject = query->subject;
    bool is_asked_for = query->how.setup.engine->watches || subject->audited;

    if (!is_asked_for && !engine_is_quick_for(engine, subject->cost)) {
        g_string_append_printf(story, "\n  %s: not tried, as the case is large; --audit tries it",
                               engine->title);
        return NULL;
    }
    Failure *failure = find_in_audit(query, engine, false, story);
    if (!failure && engine->has_own_device && query->how.small_limits && subject->reads_limits)
        failure = find_in_audit(query, engine, true, story);
    return failure;
}

Failure *failure_find(const FailureQuery *query, GError **error)
{
    const Case *subject = query->subject;
    g_autoptr(GString) story = g_string_new(NULL);
    bool only_audit = query->how.setup.engine->watches;
    Failure *failure = only_audit ? NULL : find_on_device(query, story, error);
    if (failure || *error)
        return failure;

    failure = find_with_engine(query, query->auditor, story);
    for (const Engine *const *other = auditors; query->how.all_engines && *other; other++) {
        if (!failure && *other != query->auditor)
            failure = find_with_engine(query, *other, story);
    }
    if (!failure && !only_audit)
        failure = find_with_own_defaults(query, story, error);
    if (!failure)
        fail(error, "%s does not fail, so there is nothing to reproduce%s", subject->id,
             story->str);
    return failure;
}

ReplayKind failure_replay(const Failure *failure)
{
    const Engine *engine = failure->how.setup.engine;
    bool is_in_results = failure->kind == KIND_MISMATCH || failure->kind == KIND_UNSTABLE;

    /* A reproducer has the judges, and can load a driver, but cannot word what that finds. */
    if (engine->replay == REPLAY_WITH_CLVET && engine->has_own_device && is_in_results)
        return REPLAY_ON_DEVICE;
    return engine->replay;
}

/* The same specimen failing in the same way with another engine, or NULL. */
static Failure *find_again(const FailureQuery *query, const Failure *failure,
                           const Specimen *specimen, const Engine *engine)
{
    EngineSetup setup = {.engine = engine};

    if (!engine_is_quick_for(engine, specimen->plan->cost))
        return NULL;
    if (engine->has_own_device) {
        setup.group_size = failure->how.setup.group_size;
        setup.local_memory = failure->how.setup.local_memory;
    }
    g_autoptr(Failure) other = prepare(query, setup, NULL);
    Specimen *same = other ? specimen_new(specimen->plan->group, specimen->plan->id, specimen->seed,
                                          specimen->inputs, other->device, NULL)
                           : NULL;
    if (!same)
        return NULL;
    specimen_free(other->original);
    specimen_shorten(same, specimen->length);
    other->original = same;
    other->kind = failure->kind;
    failure_run(other, other->workers, same);
    return failure_shows(other, same) ? g_steal_pointer(&other) : NULL;
}

Failure *failure_without_clvet(const FailureQuery *query, const Failure *failure,
                               const Specimen *specimen)
{
    const Engine *engine = failure->how.setup.engine;
    const Engine *oclgrind = engine_find("oclgrind"); /* which a reproducer can start by itself */

    /* No other engine can be made to choose as this one did. */
    const Report *report = &specimen->verdict.report;
    bool is_varied = report->heeded.width || report->showed[failure->kind].schedule;

    if (engine->replay != REPLAY_WITH_CLVET || is_varied)
        return NULL;
    if (oclgrind->watches & KIND_BIT(failure->kind))
        return find_again(query, failure, specimen, oclgrind);
    if (engine->watches & KIND_BIT(failure->kind))
        return NULL;
    return find_again(query, failure, specimen, &engine_plain);
}

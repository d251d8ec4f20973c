/* Gives a case all the attempts that one engine needs. */
#include "supervisor/case_run.h"
#include "supervisor/referee.h"
#include "supervisor/variations.h"

const Waiver *find_waiver(const CaseRun *run, const Outcome *outcome)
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

bool may_go_on(const CaseRun *run, const Report *report)
{
    return report->judged && report->outcome.gap <= GAP_SKIP &&
           (report->outcome.finding_count == 0 || find_waiver(run, &report->outcome));
}

Report run_instead(CaseRun *run, Attempt attempt, Report (*way)(CaseRun *, EngineSetup),
                   EngineSetup setup)
{
    const Attempt usual = run->attempt;

    run->attempt = attempt;
    Report report = way(run, setup);
    run->attempt = usual;
    return report;
}

/* A case under one setup, for variations_run(). */
typedef struct {
    CaseRun *run;
    EngineSetup setup;
} Varied;

static Report run_variation(void *context, Variation variation)
{
    const Varied *varied = context;
    Attempt attempt = varied->run->attempt;

    attempt.variation = variation;
    Report report = run_instead(varied->run, attempt, run_around_flaws, varied->setup);
    if (!report.width)
        report.width = variation.width; /* the worker did not answer */
    return report;
}

static bool may_vary_on(void *context, const Report *report)
{
    return may_go_on(((const Varied *)context)->run, report);
}

static Report run_for_referee(void *context, EngineSetup setup, const Attempt *attempt)
{
    return run_instead(context, *attempt, run_setup, setup);
}

static Report run_refereed(CaseRun *run, const EngineSetup *setup)
{
    Report report = run_attempt(run, setup, run->attempt.shake, false);
    Referee referee = {.run = run_for_referee,
                       .context = run,
                       .engine = setup->engine,
                       .device = run->how->device,
                       .subject = run->subject,
                       .attempt = run->attempt};

    referee_settle(&referee, &report);
    return report;
}

Report run_setup(CaseRun *run, EngineSetup setup)
{
    const Varier varier = {run_variation, may_vary_on, &(Varied){run, setup}};

    if (setup.engine->rewrites_kernels)
        return run_refereed(run, &setup);
    if (!setup.engine->vary)
        return run_around_flaws(run, setup);
    return variations_run(&varier, run->attempt.variation.width);
}

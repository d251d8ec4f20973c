#include "mutation/campaign.h"

#include "supervisor/pool.h"
#include "supervisor/terminal.h"
#include "support/error.h"

#include <string.h>

static const char *const fate_names[] = {"killed", "survived", "invalid"};

typedef struct {
    const Campaign *campaign;
    GMutex lock; /* over the members below */
    Screen screen;
    Results *results;
    size_t next, done;
    size_t fates[G_N_ELEMENTS(fate_names)];
    size_t equivalent;
    Catch trouble;
    GError *error;
} Progress;

static void try_original(Workers *workers, void *context)
{
    Progress *progress = context;
    Hunt *hunt = progress->campaign->hunt;

    for (Catch trouble = {0}; hunt_try_original(hunt, workers, &trouble); trouble = (Catch){0}) {
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&progress->lock);
        if (!progress->trouble.subject)
            progress->trouble = trouble;
        else
            verdict_clear(&trouble.verdict);
        screen_progress(&progress->screen, ++progress->done, hunt_tests(hunt),
                        "the unchanged kernel");
    }
}

ExitStatus campaign_check_original(const Campaign *campaign, GError **error)
{
    Progress progress = {.campaign = campaign, .screen = screen_open()};
    g_mutex_init(&progress.lock);
    pool_run(campaign->jobs, &campaign->worker_settings, try_original, &progress);
    g_mutex_clear(&progress.lock);

    g_auto(Verdict) verdict = progress.trouble.verdict;
    const Outcome *outcome = progress.trouble.subject ? &verdict.report.outcome : NULL;
    if (!outcome && hunt_beyond(campaign->hunt))
        warn(
            "the virtual GPU cannot run %zu of the cases, so they kill nothing; --device runs them",
            hunt_beyond(campaign->hunt));
    if (!outcome && hunt_passes(campaign->hunt) == 0) {
        fail(error, "the device skips every case");
        return EXIT_UNANSWERED;
    }
    if (!outcome) {
        screen_print(&progress.screen, PLAIN, "The unchanged kernel passes %zu trials.\n",
                     hunt_passes(campaign->hunt));
        return EXIT_PASSED;
    }

    screen_print(&progress.screen, BOLD, "%s\n", progress.trouble.subject->id);
    terminal_show_findings(&progress.screen, outcome);
    fail(error, "the unchanged kernel must pass first, but this case ends in %s%s%s",
         status_name(verdict.status), outcome->reason ? ": " : "",
         outcome->reason ? outcome->reason : "");
    return status_is_failure(verdict.status) ? EXIT_FOUND : EXIT_UNANSWERED;
}

static json_t *make_record(const Campaign *campaign, const Mutant *mutant, Fate fate,
                           const Catch *kill, double seconds)
{
    json_t *record = json_pack(
        "{ss ss ss ss so si ss ss ss ss sf}", "type", "mutant", "id", mutant->id, "status",
        fate_names[fate], "suite", campaign->suite->name, "file", json_text(mutant->edit.file),
        "line", mutant->edit.line, "operator", mutant->edit.kind, "change", mutant->change,
        "before", mutant->before, "after", mutant->after, "seconds", seconds);
    if (fate == MUTANT_KILLED) {
        json_set_text(record, "killed_by", kill->subject->id);
        json_set_text(record, "kind", kind_names[kill->verdict.report.outcome.findings->kind]);
    }
    if (fate == MUTANT_SURVIVED)
        json_set_text(record, "equivalent", json_get_text(campaign->equivalents, mutant->id));
    return record;
}

static void show(Progress *progress, const Mutant *mutant, const char *status)
{
    const char *listed = json_get_text(progress->campaign->equivalents, mutant->id);
    Screen *screen = &progress->screen;
    Fate fate = MUTANT_KILLED;

    while (fate < MUTANT_INVALID && strcmp(status, fate_names[fate]) != 0)
        fate++;
    progress->fates[fate]++;
    progress->equivalent += fate == MUTANT_SURVIVED && listed;

    if (fate == MUTANT_SURVIVED || (fate == MUTANT_KILLED && listed)) {
        const char *label =
            fate == MUTANT_KILLED ? "killed, though listed as equivalent" : "survived";
        bool expected = fate == MUTANT_SURVIVED && listed;
        screen_print(screen, expected ? PLAIN : YELLOW, "%s", expected ? "equivalent" : label);
        screen_print(screen, PLAIN, " %s:%u: %s\n", mutant->edit.file, mutant->edit.line,
                     mutant->id);
    }
    screen_progress(screen, ++progress->done, progress->campaign->mutants->len,
                    "%zu killed, %zu survived", progress->fates[MUTANT_KILLED],
                    progress->fates[MUTANT_SURVIVED]);
}

/* The next mutant that the results do not have yet. */
static const Mutant *take_mutant(Progress *progress)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&progress->lock);
    const GPtrArray *mutants = progress->campaign->mutants;

    while (!progress->error && progress->next < mutants->len) {
        const Mutant *mutant = mutants->pdata[progress->next++];
        const char *earlier = results_earlier(progress->results, mutant->id);
        if (!earlier)
            return mutant;
        show(progress, mutant, earlier);
    }
    return NULL;
}

static void try_mutants(Workers *workers, void *context)
{
    Progress *progress = context;
    const Campaign *campaign = progress->campaign;

    for (const Mutant *mutant = NULL; (mutant = take_mutant(progress));) {
        gint64 start = g_get_monotonic_time();
        Catch kill = {0};
        Fate fate = hunt_mutant(campaign->hunt, workers, mutant, &kill);
        g_autoptr(json_t) record = make_record(campaign, mutant, fate, &kill,
                                               (double)(g_get_monotonic_time() - start) / 1e6);
        verdict_clear(&kill.verdict);

        G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&progress->lock);
        if (!progress->error && results_add(progress->results, record, &progress->error))
            show(progress, mutant, fate_names[fate]);
    }
}

/* To a tenth of a percent, and down as in the report, so that 100% means no survivor. */
static double rounded_down(size_t killed, size_t count)
{
    size_t tenths = count ? 1000 * killed / count : 1000;
    return (double)tenths / 10;
}

static ExitStatus show_score(Progress *progress, GError **error)
{
    size_t killed = progress->fates[MUTANT_KILLED];
    size_t valid = killed + progress->fates[MUTANT_SURVIVED];
    size_t distinct = valid - progress->equivalent;
    double least = progress->campaign->least_score;

    if (valid == 0) {
        fail(error, "no mutant compiles, so there is no score");
        return EXIT_UNANSWERED;
    }
    double adjusted = distinct ? 100.0 * (double)killed / (double)distinct : 100;
    screen_print(&progress->screen, PLAIN,
                 "\n%zu killed, %zu survived (%zu listed as equivalent), %zu invalid\n", killed,
                 valid - killed, progress->equivalent, progress->fates[MUTANT_INVALID]);
    screen_print(&progress->screen, adjusted < least ? RED : BOLD,
                 "Score: %.1f%% raw, %.1f%% adjusted", rounded_down(killed, valid),
                 rounded_down(killed, distinct));
    if (adjusted < least)
        screen_print(&progress->screen, RED, ", which is below the minimum of %g%%", least);
    screen_print(&progress->screen, PLAIN, "\n");
    return adjusted < least ? EXIT_FOUND : EXIT_PASSED;
}

ExitStatus campaign_run(const Campaign *campaign, Results *results, GError **error)
{
    Progress progress = {.campaign = campaign, .screen = screen_open(), .results = results};
    if (!results_begin(results, error))
        return EXIT_UNANSWERED;

    g_mutex_init(&progress.lock);
    pool_run(campaign->jobs, &campaign->worker_settings, try_mutants, &progress);
    g_mutex_clear(&progress.lock);
    if (progress.error)
        g_propagate_error(error, progress.error);
    return !progress.error && results_end(results, NULL, error) ? show_score(&progress, error)
                                                                : EXIT_UNANSWERED;
}

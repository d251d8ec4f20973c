#include "supervisor/runner.h"

#include "supervisor/areas.h"
#include "supervisor/coverage_text.h"
#include "supervisor/pool.h"
#include "supervisor/queue.h"
#include "supervisor/second_opinion.h"
#include "support/shell.h"

typedef struct {
    const Run *run;
    Queue *queue;
    SecondOpinions *opinions;
    GMutex lock; /* over the members below */
    Results *results;
    Terminal *terminal;
    Areas *areas;
    size_t dropped;
    GError *error;
} Runner;

static char *rerun_command(const Run *run, const Case *subject)
{
    const Suite *suite = subject->group->suite;
    GString *command = g_string_new(run->rerun_start);

    shell_append(command, suite->origin == EMBEDDED ? suite->name : suite->path);
    shell_append_option(command, "--case", subject->id);
    if (subject->compiler)
        shell_append(command, "--sweep");
    g_string_append_printf(command, "%s%s", *run->rerun_end ? " " : "", run->rerun_end);
    return g_string_free(command, FALSE);
}

static void record_case(Runner *runner, const Case *subject, const Verdict *verdict,
                        const Triage *triage)
{
    g_autoptr(json_t) record = json_pack("{ssss}", "type", "case", "id", subject->id);
    g_autofree char *rerun =
        verdict->status > STATUS_SKIP ? rerun_command(runner->run, subject) : NULL;
    verdict_to_record(verdict, record);
    if (triage)
        triage_to_record(triage, record);
    json_set_text(record, "rerun", rerun);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);
    /* After a write has failed, another would bury the torn line where no resume can drop it. */
    if (runner->error)
        return;
    areas_count(runner->areas, subject, verdict->status);
    terminal_show(runner->terminal, subject, verdict, triage, rerun);
    if (!results_add(runner->results, record, &runner->error))
        runner->dropped += queue_cancel(runner->queue);
}

static void stop_early(Runner *runner)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);
    runner->dropped += queue_cancel(runner->queue);
}

/* A case that could not be checked covers nothing, and a resumed run takes it again. */
static Verdict reach_and_cover(Workers *workers, const Run *run, const Case *subject)
{
    Coverage *total = run->worker_settings.coverage;
    g_autoptr(Coverage) own = total ? coverage_new() : NULL;

    workers_set_coverage(workers, own);
    Verdict verdict = verdict_reach(workers, &run->how, subject);
    workers_set_coverage(workers, NULL);
    if (total && verdict.status != STATUS_ERROR)
        coverage_add(total, own);
    return verdict;
}

static void work(Workers *workers, void *context)
{
    Runner *runner = context;
    const Run *run = runner->run;

    for (const Case *subject = NULL; (subject = queue_next(runner->queue, subject));) {
        g_auto(Verdict) verdict = reach_and_cover(workers, run, subject);
        g_autoptr(Triage) triage = NULL;

        if (run->fail_fast && status_is_failure(verdict.status))
            stop_early(runner);
        if (run->devices && status_is_failure(verdict.status) && verdict.status != STATUS_XPASS)
            triage = triage_new(workers, &run->how, run->devices, subject, &verdict, false);
        if (!run->devices)
            second_opinions_add(runner->opinions, workers, &run->how, subject, &verdict);
        if (triage && run->follow_up.call)
            run->follow_up.call(run->follow_up.context, &run->how, subject, &verdict, triage);
        record_case(runner, subject, &verdict, triage);
    }
}

static GPtrArray *cases_left(const Run *run, const Results *results, Terminal *terminal,
                             Areas *areas)
{
    GPtrArray *left = g_ptr_array_new();

    for (guint i = 0; i < run->cases->len; i++) {
        Case *subject = run->cases->pdata[i];
        const char *earlier = results_earlier(results, subject->id);
        if (!earlier) {
            g_ptr_array_add(left, subject);
            continue;
        }
        Status status = status_find(earlier) < STATUS_COUNT ? status_find(earlier) : STATUS_ERROR;
        terminal_count(terminal, subject, status);
        areas_count(areas, subject, status);
    }
    if (left->len < run->cases->len)
        screen_print(terminal_screen(terminal), PLAIN, "Resuming: %u of them are done.\n",
                     run->cases->len - left->len);
    return left;
}

/* Workers send only the counts. */
static void add_sources(Coverage *coverage, const GPtrArray *cases)
{
    g_autoptr(GPtrArray) files = coverage_files(coverage);

    for (guint i = 0; i < files->len; i++) {
        CoveredFile *file = files->pdata[i];
        for (guint k = 0; !file->source && k < cases->len; k++) {
            const Case *subject = cases->pdata[k];
            file->source = g_strdup(files_text(subject->group->suite->files, file->path));
        }
    }
}

static void end_coverage(const Run *run, bool was_resumed, Results *results, Terminal *terminal)
{
    Coverage *coverage = run->worker_settings.coverage;
    const json_t *earlier = results_earlier_coverage(results);

    coverage_add_json(coverage, earlier);
    add_sources(coverage, run->cases);

    char *summary = coverage_summary(coverage);
    if (summary && was_resumed && !earlier)
        text_append(&summary, " That leaves out the cases that ran before the interruption.");
    terminal_take_coverage(terminal, summary);
    results_set_coverage(results, coverage_to_json(coverage));
}

bool run_cases(const Run *run, Results *results, Terminal *terminal, GError **error)
{
    if (!results_begin(results, error))
        return false;

    g_autoptr(Areas) areas = areas_new();
    g_autoptr(SecondOpinions) opinions = second_opinions_new();
    g_autoptr(GPtrArray) left = cases_left(run, results, terminal, areas);
    g_autoptr(Queue) queue = queue_new(left);
    Runner runner = {.run = run,
                     .queue = queue,
                     .results = results,
                     .terminal = terminal,
                     .opinions = opinions,
                     .areas = areas};
    g_mutex_init(&runner.lock);
    pool_run(MIN(run->jobs, left->len), &run->worker_settings, work, &runner);
    g_mutex_clear(&runner.lock);
    if (run->worker_settings.coverage)
        end_coverage(run, left->len < run->cases->len, results, terminal);
    if (run->names_areas) {
        terminal_take_coverage(terminal, areas_summary(areas));
        results_set_areas(results, areas_to_json(areas));
    }

    if (!runner.error)
        return results_end(results, runner.dropped ? "fail-fast" : NULL, error);
    g_propagate_error(error, runner.error);
    return false;
}

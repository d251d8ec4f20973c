#include "commands/session.h"

#include "supervisor/coverage_text.h"
#include "supervisor/devices.h"
#include "supervisor/driver_settings.h"
#include "support/error.h"
#include "support/shell.h"

#include <errno.h>
#include <inttypes.h>

typedef struct {
    const Options *options;
    FollowUp follow_up;
    Selection *selection;
    Waivers *waivers;
    GPtrArray *devices;
    GPtrArray *witnesses; /* all of the machine's devices, for triage */
    json_t *runs;         /* the `run` record of each device */
    GPtrArray *parts;     /* the cases of each device */
    Coverage *coverage;   /* of all devices */
    size_t idle_gpus;     /* named GPUs on which every case was skipped */
} Session;

static void session_clear(Session *session)
{
    g_clear_pointer(&session->parts, g_ptr_array_unref);
    json_decref(session->runs);
    coverage_free(session->coverage);
    g_clear_pointer(&session->witnesses, g_ptr_array_unref);
    g_clear_pointer(&session->devices, g_ptr_array_unref);
    waivers_free(session->waivers);
    selection_free(session->selection);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

/* To `compare`, and to whoever reruns a case, `qualify` is a `run` with certain settings. */
static const char *run_name(const Session *session)
{
    return session->options->how.setup.engine->watches ? "audit" : "run";
}

static json_t *list_texts(char **texts)
{
    json_t *list = json_array();
    for (char **text = texts; text && *text; text++)
        json_array_append_new(list, json_text(*text));
    return list;
}

/* The digest keeps the runs of a profile that was edited apart. */
static json_t *settings_for(const Options *options, const DeviceInfo *device, json_t *common)
{
    const Gpu *gpu = options_gpu(options, device);
    json_t *settings = json_copy(common);

    if (gpu) {
        json_set_text(settings, "gpu", gpu->name);
        json_set_text(settings, "profile", gpu->digest);
    }
    return settings;
}

static bool plan_sections(Session *session, GError **error)
{
    const Options *options = session->options;
    g_autoptr(json_t) sources = selection_digests(session->selection, error);
    g_autoptr(json_t) settings = options_settings(options);

    if (options->waivers)
        json_object_set_new(settings, "waivers", waivers_digests(session->waivers));
    session->runs = json_array();
    session->parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    for (size_t i = 0; sources && i < session->devices->len; i++) {
        const DeviceInfo *device = session->devices->pdata[i];
        json_t *run =
            results_run_record(run_name(session), options->how.attempt.seed,
                               tier_name(options->query.tier), device, session->devices->len);
        json_array_append_new(session->runs, run);
        json_object_set(run, "sources", sources);
        json_object_set_new(run, "settings", settings_for(options, device, settings));
        json_object_set_new(run, "given_sources", list_texts(options->query.sources));
        json_object_set_new(run, "required", list_texts(options->query.properties));

        GPtrArray *cases = selection_shard(session->selection, device, options->shard, run, error);
        if (!cases)
            return false;
        g_ptr_array_add(session->parts, cases);
    }
    return sources != NULL;
}

static bool prepare(Session *session, GError **error)
{
    const Options *options = session->options;

    session->selection = selection_make(&options->query, error);
    if (session->selection && !options->how.setup.engine->watches)
        driver_settle_for(session->selection->suites);
    session->waivers = session->selection ? waivers_open(options->waivers, error) : NULL;
    session->devices = session->waivers ? options_devices(options, error) : NULL;
    if (session->devices && options->triage)
        session->witnesses = devices_probe(&options->how.setup, error);
    return session->devices && !*error && plan_sections(session, error);
}

static void show_heading(const Session *session, const Run *run, Screen *screen)
{
    const Engine *engine = run->how.setup.engine;

    screen_print(screen, BOLD, "%s %u case%s", engine->watches ? "Auditing" : "Running",
                 run->cases->len, run->cases->len == 1 ? "" : "s");
    if (engine->watches && !engine->has_own_device)
        screen_print(screen, BOLD, " with %s", engine->title);
    screen_print(screen, BOLD, " on %s", run->how.device->name);
    screen_print(screen, PLAIN, " (driver %s), seed %" PRIu64 "\n", run->how.device->driver,
                 run->how.attempt.seed);
    g_auto(GStrv) settings = driver_settings(run->how.device);
    g_autofree char *list = g_strjoinv(" ", settings);
    if (*list)
        screen_print(screen, PLAIN, "The driver's settings: %s\n", list);
    if (session->selection->unaudited)
        screen_print(screen, PLAIN, "%zu more are too large for %s, or left to clvet run.\n",
                     session->selection->unaudited, engine->title);
}

static ExitStatus run_section(Session *session, size_t index, Results *results, GError **error)
{
    const Options *options = session->options;
    const DeviceInfo *device = session->devices->pdata[index];
    g_autoptr(GString) rerun_start = g_string_new(NULL);
    g_autofree char *rerun_end = options_for_rerun(options, device);

    g_auto(GStrv) settings = driver_settings(device);
    for (char **entry = settings; *entry; entry++) {
        if (driver_setting_is_default(*entry))
            continue;
        if (rerun_start->len == 0)
            shell_append(rerun_start, "env");
        shell_append(rerun_start, *entry);
    }
    shell_append(rerun_start, program_invocation_name);
    shell_append(rerun_start, run_name(session));
    Run run = {
        .cases = session->parts->pdata[index],
        .worker_settings = options->worker_settings,
        .how = options->how,
        .jobs = options_jobs(options),
        .fail_fast = options->fail_fast,
        .names_areas = options->names_areas,
        .devices = session->witnesses,
        .follow_up = session->follow_up,
        .rerun_start = rerun_start->str,
        .rerun_end = rerun_end,
    };
    run.how.waivers = session->waivers;
    run.how.device = device;
    run.how.setup.gpu = options_gpu(options, device);
    run.worker_settings.device = device->index;
    g_autoptr(Coverage) coverage = coverage_new();
    run.worker_settings.coverage = options->audits ? coverage : NULL;

    g_autoptr(Terminal) terminal = terminal_new(run.cases->len, options->verbose);
    if (index > 0)
        screen_print(terminal_screen(terminal), PLAIN, "\n");
    show_heading(session, &run, terminal_screen(terminal));
    run_cases(&run, results, terminal, error);
    coverage_add(session->coverage, coverage);

    /* A suite may well be meant for only some of the GPUs. */
    if (options->gpus && options->gpus->len > 1 && terminal_skipped_all(terminal)) {
        terminal_finish_skipped(terminal);
        session->idle_gpus++;
        return session->idle_gpus < options->gpus->len ? EXIT_PASSED : EXIT_UNANSWERED;
    }
    return terminal_finish(terminal, !options->triage && !run.how.setup.engine->watches);
}

/* The last GPU's verdict must not be taken for that of all. */
static void show_verdict_of_gpus(const Session *session, ExitStatus status, const char *failed)
{
    Screen screen = screen_open();

    screen_print(&screen, PLAIN, "\n");
    if (status == EXIT_FOUND)
        screen_print(&screen, RED, "FAILED on %s\n", failed);
    else if (status == EXIT_UNANSWERED)
        screen_print(&screen, YELLOW, "UNANSWERED: not every GPU has a verdict\n");
    else
        screen_print(&screen, GREEN, "PASSED on %zu of %u GPUs%s\n",
                     session->devices->len - session->idle_gpus, session->devices->len,
                     session->idle_gpus ? "; the suites skip the rest" : "");
}

ExitStatus session_run(const Options *options, FollowUp follow_up, GError **error)
{
    g_auto(Session) session = {options, .follow_up = follow_up, .coverage = coverage_new()};
    g_autoptr(Results) results =
        prepare(&session, error)
            ? results_open(options->results, options->resume, session.runs, error)
            : NULL;
    if (!results)
        return EXIT_UNANSWERED;

    ExitStatus status = EXIT_PASSED;
    g_autofree char *failed = NULL;
    for (size_t i = 0; i < session.devices->len && !*error; i++) {
        const DeviceInfo *device = session.devices->pdata[i];
        ExitStatus own = run_section(&session, i, results, error);
        if (own == EXIT_FOUND)
            text_append(&failed, "%s%s", failed ? ", " : "", device->gpu);
        status = exit_status_merge(status, own);
        if (status == EXIT_FOUND && options->fail_fast)
            break;
    }
    if (options->gpus && options->gpus->len > 1 && !*error)
        show_verdict_of_gpus(&session, status, failed);
    if (options->coverage && !*error && !lcov_write(session.coverage, options->coverage, error))
        return exit_status_merge(status, EXIT_UNANSWERED);
    return status;
}

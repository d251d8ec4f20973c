/* `run` and `audit`, which differ only in their device. */
#include "commands/command.h"
#include "supervisor/runner.h"
#include "support/shell.h"

#include "supervisor/driver_settings.h"
#include <errno.h>
#include <inttypes.h>

typedef struct {
    const Command *command;
    Options options;
    Selection *selection;
    Waivers *waivers;
    GPtrArray *devices;
    json_t *runs;     /* the `run` record of each device */
    GPtrArray *parts; /* the cases of each device */
} Session;

static void session_clear(Session *session)
{
    g_clear_pointer(&session->parts, g_ptr_array_unref);
    json_decref(session->runs);
    g_clear_pointer(&session->devices, g_ptr_array_unref);
    waivers_free(session->waivers);
    selection_free(session->selection);
    options_clear(&session->options);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

static bool plan_sections(Session *session, GError **error)
{
    const Options *options = &session->options;
    g_autoptr(json_t) sources = selection_digests(session->selection, error);
    g_autoptr(json_t) settings = options_settings(options);

    if (options->waivers)
        json_object_set_new(settings, "waivers", waivers_digests(session->waivers));
    session->runs = json_array();
    session->parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    for (size_t i = 0; sources && i < session->devices->len; i++) {
        const DeviceInfo *device = session->devices->pdata[i];
        json_t *run =
            results_run_record(session->command->name, options->how.attempt.seed,
                               tier_name(options->query.tier), device, session->devices->len);
        json_array_append_new(session->runs, run);
        json_object_set(run, "sources", sources);
        json_object_set(run, "settings", settings);

        GPtrArray *cases = selection_shard(session->selection, device, options->shard, run, error);
        if (!cases)
            return false;
        g_ptr_array_add(session->parts, cases);
    }
    return sources != NULL;
}

static bool prepare(Session *session, GError **error)
{
    session->selection = selection_make(&session->options.query, error);
    session->waivers = session->selection ? waivers_open(session->options.waivers, error) : NULL;
    session->devices = session->waivers ? options_devices(&session->options, error) : NULL;
    return session->devices && plan_sections(session, error);
}

static void show_heading(const Session *session, const Run *run, Screen *screen)
{
    screen_print(screen, BOLD, "%s %u case%s on %s",
                 run->how.setup.engine->watches ? "Auditing" : "Running", run->cases->len,
                 run->cases->len == 1 ? "" : "s", run->how.device->name);
    screen_print(screen, PLAIN, " (driver %s), seed %" PRIu64 "\n", run->how.device->driver,
                 run->how.attempt.seed);
    g_auto(GStrv) settings = driver_settings(run->how.device);
    g_autofree char *list = g_strjoinv(" ", settings);
    if (*list)
        screen_print(screen, PLAIN, "The driver's settings: %s\n", list);
    if (session->selection->unaudited)
        screen_print(screen, PLAIN, "%zu more are too large for Oclgrind, or left to clvet run.\n",
                     session->selection->unaudited);
}

static ExitStatus run_section(const Session *session, size_t index, Results *results,
                              GError **error)
{
    const Options *options = &session->options;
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
    shell_append(rerun_start, session->command->name);
    Run run = {
        .cases = session->parts->pdata[index],
        .worker_settings = options->worker_settings,
        .how = options->how,
        .jobs = options_jobs(options),
        .fail_fast = options->fail_fast,
        .rerun_start = rerun_start->str,
        .rerun_end = rerun_end,
    };
    run.how.waivers = session->waivers;
    run.how.device = device;
    run.worker_settings.device = device->index;

    g_autoptr(Terminal) terminal = terminal_new(run.cases->len, options->verbose);
    if (index > 0)
        screen_print(terminal_screen(terminal), PLAIN, "\n");
    show_heading(session, &run, terminal_screen(terminal));
    run_cases(&run, results, terminal, error);
    return terminal_finish(terminal);
}

static ExitStatus run(const Command *command, char **argv, GError **error)
{
    bool audit = command == &command_audit;
    Takes takes = TAKES_DEVICE | TAKES_SOURCE | TAKES_CASES | TAKES_SHARD | TAKES_EXECUTION |
                  TAKES_JOBS | TAKES_RESULTS | TAKES_RESUME | TAKES_VERDICTS |
                  (audit ? TAKES_LIMITS | TAKES_ENGINE : TAKES_SWEEP | TAKES_SHAKE);
    g_auto(Session) session = {.command = command};
    Options *options = &session.options;

    options->how.setup.engine = audit ? &engine_oclgrind : &engine_plain;

    options->query.need_check = !audit;
    if (!options_parse(options, command, takes, NULL, argv, error) || !prepare(&session, error))
        return EXIT_UNANSWERED;
    g_autoptr(Results) results =
        results_open(options->results, options->resume, session.runs, error);
    if (!results)
        return EXIT_UNANSWERED;

    ExitStatus status = EXIT_PASSED;
    for (size_t i = 0; i < session.devices->len && !*error; i++) {
        status = exit_status_merge(status, run_section(&session, i, results, error));
        if (status == EXIT_FOUND && options->fail_fast)
            break;
    }
    return status;
}

const Command command_run = {
    "run", "[SUITE...]",
    "Runs cases on a device, and checks their results.\n"
    "A SUITE is a built-in name or a .yaml file; with none, all built-in suites are meant.\n"
    "The default device is the first GPU, or else the first device.",
    "clvet run bitonic --source my_sort.cl --require stable --device nvidia\n"
    "      holds your kernel to the bitonic contract, and to stability",
    run};

const Command command_audit = {
    "audit", "[SUITE...]",
    "Runs cases and watches each access, to find races and the like.\n"
    "It also finds divergent barriers, overruns and uninitialized values, and checks results as "
    "run\n"
    "does. Oclgrind takes the small cases. The native engine takes all, on --device.",
    "clvet audit reduce --source my_reduce.cl\n      looks for races in your reduction", run};

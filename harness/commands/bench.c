/* `bench`: times libclvet, and checks what it timed. */
#include "benchmark/benchmarks.h"
#include "commands/command.h"
#include "supervisor/driver_settings.h"
#include "supervisor/results.h"
#include "supervisor/terminal.h"

#include <inttypes.h>

typedef struct {
    Options options;
    char *typed_n;
    uint64_t n; /* 0 for each benchmark's default */
    GPtrArray *chosen;
    Suite *suite;
    GPtrArray *devices;
    Results *results;
    Screen screen;
} Session;

static void session_clear(Session *session)
{
    results_free(session->results);
    g_clear_pointer(&session->devices, g_ptr_array_unref);
    suite_free(session->suite);
    g_ptr_array_unref(session->chosen);
    g_free(session->typed_n);
    options_clear(&session->options);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

static bool choose(Session *session, GError **error)
{
    char **names = session->options.query.suites;
    for (size_t i = 0; names ? names[i] != NULL : benchmark_at(i) != NULL; i++) {
        const Benchmark *benchmark = names ? benchmark_find(names[i], error) : benchmark_at(i);
        if (!benchmark)
            return false;
        if (!g_ptr_array_find(session->chosen, benchmark, NULL))
            g_ptr_array_add(session->chosen, (void *)benchmark);
    }
    return option_number("--n", session->typed_n, 1, UINT64_C(1) << 34, &session->n, error);
}

static bool open_results(Session *session, GError **error)
{
    const Options *options = &session->options;
    size_t count = session->devices->len;
    g_autoptr(json_t) runs = json_array();

    for (size_t i = 0; i < count; i++) {
        json_t *run = results_run_record("bench", options->how.attempt.seed, tier_name(TIER_QUICK),
                                         session->devices->pdata[i], count);
        json_object_set_new(run, "sources", json_object());
        json_object_set_new(run, "settings", options_settings(options));
        json_array_append_new(runs, run);
        if (!suite_add_digests(session->suite, json_object_get(run, "sources"), error))
            return false;
    }
    session->results = results_open(options->results, false, runs, error);
    return session->results;
}

static double number_of(const json_t *record, const char *key)
{
    return json_number_value(json_object_get(record, key));
}

/* The time of a wrong result is not shown, so that nobody quotes it. */
static void show_record(Screen *screen, const json_t *record, const Verdict *verdict)
{
    const Outcome *outcome = &verdict->report.outcome;

    screen_print(screen, PLAIN, "%-12s %11" PRId64, json_get_text(record, "name"),
                 json_get_int(record, "n"));
    if (verdict->status == STATUS_PASS) {
        double share = number_of(record, "bandwidth_share");
        g_autofree char *percent =
            share > 0 ? g_strdup_printf("%.0f%%", 100 * share) : g_strdup("-");
        screen_print(screen, PLAIN, " %10.4g %10.2g %8s  %s\n", number_of(record, "median_ms"),
                     number_of(record, "spread_ms"), percent, verdict->report.path);
        return;
    }
    screen_print(screen, status_is_failure(verdict->status) ? RED : YELLOW, "  %s%s%s\n",
                 status_name(verdict->status), outcome->reason ? ": " : "",
                 outcome->reason ? outcome->reason : "");
    terminal_show_findings(screen, outcome);
}

static double show_heading(Screen *screen, const Bench *bench)
{
    screen_print(screen, BOLD, "Timing libclvet on %s", bench->device->name);
    screen_print(screen, PLAIN, " (driver %s)\n", bench->device->driver);
    double bandwidth = bench_copy_bandwidth(bench);
    if (bandwidth > 0)
        screen_print(screen, PLAIN, "A copy moves %.4g GB/s.\n", bandwidth / 1e6);
    else
        screen_print(screen, YELLOW, "The copy bandwidth could not be measured.\n");
    screen_print(screen, BOLD, "\n%-12s %11s %10s %10s %8s  %s\n", "benchmark", "n", "median ms",
                 "spread ms", "of copy", "path");
    return bandwidth;
}

static ExitStatus run_section(Session *session, const DeviceInfo *device, GError **error)
{
    WorkerSettings settings = session->options.worker_settings;
    settings.device = device->index;
    g_autoptr(Workers) workers = workers_new(&settings);
    const Bench bench = {session->suite, workers, device, session->options.how};
    size_t totals[STATUS_COUNT] = {0};

    if (!results_begin(session->results, error))
        return EXIT_UNANSWERED;
    double bandwidth = show_heading(&session->screen, &bench);
    for (guint i = 0; i < session->chosen->len && !*error; i++) {
        const Benchmark *benchmark = session->chosen->pdata[i];
        uint64_t n = session->n ? session->n : benchmark_size(benchmark, device);
        n = (n + benchmark->multiple - 1) / benchmark->multiple * benchmark->multiple;
        g_auto(Verdict) verdict = bench_run(&bench, benchmark, n);
        g_autoptr(json_t) record = bench_record(benchmark, n, &verdict, bandwidth);
        totals[verdict.status]++;
        show_record(&session->screen, record, &verdict);
        results_add(session->results, record, error);
    }
    if (!*error)
        results_end(session->results, NULL, error);
    return exit_status(totals);
}

static ExitStatus run(const Command *command, char **argv, GError **error)
{
    g_auto(Session) session = {.chosen = g_ptr_array_new(), .screen = screen_open()};
    const GOptionEntry own[] = {
        {"n", 0, 0, G_OPTION_ARG_STRING, &session.typed_n,
         "How many elements; by default enough to fill the device", "N"},
        {0},
    };
    if (!options_parse(&session.options, command, TAKES_DEVICE | TAKES_EXECUTION | TAKES_RESULTS,
                       own, argv, error) ||
        !choose(&session, error))
        return EXIT_UNANSWERED;

    /* Other commands turn this off to save builds, but a user's program would have it on. */
    driver_use_own_defaults();
    session.suite = bench_open_suite(error);
    session.devices = session.suite ? options_devices(&session.options, error) : NULL;
    if (!session.devices || !open_results(&session, error))
        return EXIT_UNANSWERED;

    ExitStatus status = EXIT_PASSED;
    for (size_t i = 0; i < session.devices->len && !*error; i++) {
        if (i > 0)
            screen_print(&session.screen, PLAIN, "\n");
        status = exit_status_merge(status, run_section(&session, session.devices->pdata[i], error));
    }
    return status;
}

const Command command_bench = {
    "bench", "[NAME...]",
    "Times libclvet's sort, scan and reduce, and checks each result.\n"
    "A NAME is sort_pairs, sort_slices, scan or reduce; with none, all four are meant.\n"
    "sort_slices rounds N up to whole slices of 1,024.",
    "clvet bench sort_pairs --n 220480 --device nvidia\n"
    "      times a stable sort of 220,480 pairs of uint",
    run};

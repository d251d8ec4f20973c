#include "commands/command.h"
#include "commands/report.h"
#include "commands/session.h"
#include "qualification/causes.h"
#include "supervisor/driver_settings.h"
#include "support/error.h"
#include "support/shell.h"

#include <errno.h>

enum {
    SHRINK_SECONDS = 45,
    MOST_SHRINK_SECONDS = 1000000,
};

/* How many failures' worth of time a tier spends on shrinking. */
static const double shrunk_failures[TIER_COUNT] = {12, 120, 1e9};

/* Those for drivers go first, as they are the likeliest to fail. */
static GStrv all_suites(void)
{
    g_auto(GStrv) for_drivers = suite_driver_builtins();
    g_auto(GStrv) ordinary = suite_builtins();
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    g_strv_builder_addv(names, (const char **)for_drivers);
    g_strv_builder_addv(names, (const char **)ordinary);
    return g_strv_builder_end(names);
}

static bool prepare_folder(Options *options, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(options->out, 0, NULL);

    if (entries && g_dir_read_name(entries) && !options->resume)
        return fail(error, "%s is not empty; name a new folder, or carry on in it with --resume",
                    options->out);
    if (g_mkdir_with_parents(options->out, 0777) != 0)
        return fail(error, "cannot make the folder %s: %s", options->out, g_strerror(errno));
    if (!options->results)
        options->results = g_build_filename(options->out, "results.jsonl", NULL);
    return true;
}

/* A machine that has only the program still gets its verdict, and its results to render elsewhere.
 */
static void write_report(const Options *options)
{
    g_autofree char *page = g_build_filename(options->out, "report.html", NULL);
    g_autoptr(GError) error = NULL;

    if (report_write_page(options->results, page, &error))
        g_print("The report is in %s\n", page);
    else
        warn("there is no report of %s: %s", options->results, error->message);
}

static ExitStatus run(const Command *command, char **argv, GError **error)
{
    g_auto(Options) options = {.query.need_check = true};
    g_autofree char *shrink_time = NULL;
    const GOptionEntry own[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &options.out,
         "Write the results, a report and reproducers there", "DIR"},
        {"shrink-time", 0, 0, G_OPTION_ARG_FILENAME, &shrink_time,
         "Shrink a failure for at most so long (default 45); 0 keeps each as it is", "SECONDS"},
        G_OPTION_ENTRY_NULL,
    };
    uint64_t seconds = SHRINK_SECONDS;

    if (!options_parse(&options, command,
                       TAKES_CASE_RUNS | TAKES_SWEEP | TAKES_SHAKE | TAKES_TRIAGE, own, argv,
                       error) ||
        !option_number("--shrink-time", shrink_time, 0, MOST_SHRINK_SECONDS, &seconds, error) ||
        (options.out && !prepare_folder(&options, error)))
        return EXIT_UNANSWERED;
    if (!options.query.suites && !options.query.sources)
        options.query.suites = all_suites();
    options.triage = TRUE;
    options.names_areas = true;
    driver_use_own_defaults();

    g_autoptr(GString) line = g_string_new("clvet");
    for (char **word = argv; *word; word++)
        shell_append(line, *word);
    const Qualification asked = {
        .query = options.query,
        .how = options.how,
        .worker_settings = options.worker_settings,
        .device = options.device,
        .command = line->str,
        .out = options.out,
        .seconds = (double)seconds,
        .total_seconds = (double)seconds * shrunk_failures[options.query.tier],
    };
    g_autoptr(Causes) causes = causes_new(&asked);
    ExitStatus status = session_run(&options, causes_follow_up(causes), error);
    if (options.out && !*error) {
        mend_reproducers(causes, &asked, options.results);
        write_report(&options);
    }
    return status;
}

const Command command_qualify = {
    "qualify", "[SUITE...]",
    "Tests a driver with its own defaults, and triages and shrinks what fails.\n"
    "With no SUITE, it runs the built-in suites, and all those named driver-*.\n"
    "Its verdict says which areas of the driver were covered, and which were not.",
    "clvet qualify --device nvidia --out qualified\n"
    "      writes the results, a report and a reproducer for each cause to that folder",
    run};

#include "check/check.h"

#include "check/report.h"
#include "engines/virtual/driver.h"
#include "supervisor/devices.h"
#include "support/foreground.h"
#include "support/keeper.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static GStrv make_environment(const CheckRequest *check, const char *folder, GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    g_autofree char *kernels = check->kernels ? g_strjoinv("\n", check->kernels) : NULL;
    g_autofree char *milliseconds = g_strdup_printf("%.0f", ceil(check->time_limit * 1e3));
    const char *const settings[][2] = {
        {CHECK_FOLDER, folder},
        {CHECK_KERNELS, kernels},
        {CHECK_TIME_LIMIT, milliseconds},
        {CHECK_COVERAGE, check->coverage ? "1" : NULL},
        {VIRTUAL_ALSO_CPU, check->is_also_cpu ? "1" : NULL},
        /* The user's choice of a device would name one that is not there. */
        {"PYOPENCL_CTX", "0"},
        /* For its cache, PyOpenCL makes each text differ, and with that the names in findings. */
        {"PYOPENCL_NO_CACHE", "1"},
    };

    if (!virtual_driver_select(&check->setup, &environment, error))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (settings[i][1])
            environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
        else
            environment = g_environ_unsetenv(environment, settings[i][0]);
    }
    return g_steal_pointer(&environment);
}

static bool was_refused_a_device(const Logs *logs)
{
    for (guint i = 0; i < logs->records[LOG_HOST]->len; i++) {
        if (((const LogHost *)logs->records[LOG_HOST]->pdata[i])->code == CL_DEVICE_NOT_FOUND)
            return true;
    }
    return false;
}

/* NULL if some launch was checked. */
static const char *why_nothing_was_checked(const CheckRequest *check, const Logs *logs,
                                           const GPtrArray *cases)
{
    for (guint i = 1; i < cases->len; i++) {
        if (((const CheckedCase *)cases->pdata[i])->is_checked)
            return NULL;
    }
    if (cases->len > 1)
        return "it launched no kernel that --kernel matches";
    if (was_refused_a_device(logs) && !check->is_also_cpu)
        return "it launched nothing, and asked for a device that is no GPU; with --also-cpu, the "
               "virtual GPU is a CPU too";
    if (logs->records[LOG_PROCESS]->len)
        return "it launched nothing";
    return "it launched nothing: it made no OpenCL context through a loader, or it changed the "
           "variables OCL_ICD_VENDORS and OCL_ICD_FILENAMES";
}

/* `ending` is NULL if the command exited with 0. */
static void add_ending(const CheckRequest *check, const Logs *logs, GPtrArray *cases,
                       const char *ending)
{
    Outcome *outcome = &((CheckedCase *)cases->pdata[0])->outcome;
    const char *idle = why_nothing_was_checked(check, logs, cases);
    const char *const parts[] = {outcome->reason, idle};
    char *reason = ending ? text_format("%s %s", check->command[0], ending) : NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i])
            text_append(&reason, "%s%s", reason ? "; " : "", parts[i]);
    }
    free(outcome->reason);
    outcome->reason = reason;
    outcome->gap = reason ? GAP_ERROR : GAP_NONE;
}

static ExitStatus run_and_report(const CheckReport *report, GError **error)
{
    const CheckRequest *check = report->check;
    g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    g_autofree char *folder = keeper_choose_folder(parent, "clvet-check-");
    g_autoptr(Keeper) keeper = keeper_new(folder, S_IRWXU, NULL, error);
    g_auto(GStrv) environment = keeper ? make_environment(check, folder, error) : NULL;
    g_autofree char *ending = NULL;

    if (!environment || !foreground_run(check->command, environment, &ending, error))
        return EXIT_UNANSWERED;

    /* stdout is the application's. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    g_autoptr(Logs) logs = logs_read(folder);
    g_autoptr(ProgramTexts) programs = program_texts_new(folder, check->command);
    g_autoptr(GPtrArray) cases = cases_from_logs(logs, programs, check->name);
    add_ending(check, logs, cases, ending);
    return report_cases(report, cases, program_texts_kept_folder(programs), error);
}

/* A mistake must show before the application runs, which may take long. */
ExitStatus check_run(const CheckRequest *check, GError **error)
{
    const gint64 started = g_get_monotonic_time();
    g_autoptr(Waivers) waivers = waivers_open(check->waivers, error);
    g_autoptr(GPtrArray) devices = waivers ? devices_find(&check->setup, NULL, error) : NULL;
    if (!devices)
        return EXIT_UNANSWERED;

    json_t *run = results_run_record("check", 1, "quick", devices->pdata[0], 1);
    g_autoptr(json_t) runs = json_pack("[o]", run);
    json_object_set_new(run, "sources", json_object());
    json_object_set(run, "settings", check->settings);
    if (check->waivers)
        json_object_set_new(check->settings, "waivers", waivers_digests(waivers));

    g_autoptr(Results) results = results_open(check->results, false, runs, error);
    const CheckReport report = {.check = check,
                                .device = devices->pdata[0],
                                .waivers = waivers,
                                .results = results,
                                .run = run,
                                .started = started};
    return results ? run_and_report(&report, error) : EXIT_UNANSWERED;
}

#include "check/check.h"

#include "check/coverage.h"
#include "check/report.h"
#include "engines/virtual/driver.h"
#include "supervisor/coverage_text.h"
#include "supervisor/devices.h"
#include "support/foreground.h"
#include "support/keeper.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static GStrv make_environment(const CheckReport *report, const char *folder, GError **error)
{
    const CheckRequest *check = report->check;
    g_auto(GStrv) environment = g_get_environ();
    g_autofree char *kernels = check->kernels ? g_strjoinv("\n", check->kernels) : NULL;
    g_autofree char *milliseconds = g_strdup_printf("%.0f", ceil(check->time_limit * 1e3));
    const char *const settings[][2] = {
        {CHECK_FOLDER, folder},
        {CHECK_KERNELS, kernels},
        {CHECK_TIME_LIMIT, milliseconds},
        {CHECK_COVERAGE, check->coverage ? "1" : NULL},
        {VIRTUAL_ONLY_CPU, check->is_also_cpu ? "1" : NULL},
        /* The user's choice of a device would name one that is not there. */
        {"PYOPENCL_CTX", "0"},
        /* For its cache, PyOpenCL makes each text differ, and with that the names in findings. */
        {"PYOPENCL_NO_CACHE", "1"},
    };

    if (!virtual_driver_select(&report->setup, &environment, error))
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
    g_auto(GStrv) environment = keeper ? make_environment(report, folder, error) : NULL;
    g_autofree char *ending = NULL;

    if (!environment || !foreground_run(check->command, environment, &ending, error))
        return EXIT_UNANSWERED;

    /* stdout is the application's. */
    const int output = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    g_autoptr(Logs) logs = logs_read(folder);
    g_autoptr(ProgramTexts) programs = program_texts_new(folder, check->command);
    g_autoptr(GPtrArray) cases = cases_from_logs(logs, programs, check->name);
    add_ending(check, logs, cases, ending);
    coverage_from_logs(report->coverage, logs, programs);
    ExitStatus status = report_cases(report, cases, program_texts_kept_folder(programs), error);
    dup2(output, STDOUT_FILENO);
    close(output);
    return status;
}

static EngineSetup setup_of(const CheckRequest *check, guint index)
{
    return (EngineSetup){.engine = engine_find("virtual"),
                         .gpu = check->gpus ? check->gpus->pdata[index] : NULL,
                         .has_one_type = true};
}

/* Adds a device for each run of the application, and returns their `run` records. */
static json_t *plan_runs(const CheckRequest *check, const Waivers *waivers, GPtrArray *devices,
                         GError **error)
{
    const guint count = check->gpus ? check->gpus->len : 1;
    g_autoptr(json_t) runs = json_array();

    for (guint i = 0; i < count; i++) {
        const EngineSetup setup = setup_of(check, i);
        GPtrArray *found = devices_find(&setup, NULL, error);
        if (!found)
            return NULL;
        g_ptr_array_extend_and_steal(devices, found);

        json_t *run = results_run_record("check", 1, "quick", devices->pdata[i], count);
        json_t *settings = json_copy(check->settings);
        if (check->waivers)
            json_object_set_new(settings, "waivers", waivers_digests(waivers));
        if (setup.gpu) {
            json_set_text(settings, "gpu", setup.gpu->name);
            json_set_text(settings, "profile", setup.gpu->digest);
        }
        json_object_set_new(run, "sources", json_object());
        json_object_set_new(run, "settings", settings);
        json_array_append_new(runs, run);
    }
    return g_steal_pointer(&runs);
}

/* A mistake must show before the application runs, which may take long. */
ExitStatus check_run(const CheckRequest *check, GError **error)
{
    g_autoptr(GPtrArray) devices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Waivers) waivers = waivers_open(check->waivers, error);
    g_autoptr(json_t) runs = waivers ? plan_runs(check, waivers, devices, error) : NULL;
    g_autoptr(Results) results = runs ? results_open(check->results, false, runs, error) : NULL;
    g_autoptr(Coverage) all_coverage = coverage_new();
    ExitStatus status = results ? EXIT_PASSED : EXIT_UNANSWERED;

    for (guint i = 0; results && i < devices->len && !*error; i++) {
        g_autoptr(Coverage) coverage = coverage_new();
        const CheckReport report = {.check = check,
                                    .setup = setup_of(check, i),
                                    .device = devices->pdata[i],
                                    .waivers = waivers,
                                    .results = results,
                                    .coverage = coverage,
                                    .run = json_array_get(runs, i),
                                    .started = g_get_monotonic_time()};
        status = exit_status_merge(status, run_and_report(&report, error));
        coverage_add(all_coverage, coverage);
    }
    if (check->coverage && !*error)
        lcov_write(all_coverage, check->coverage, error);
    return status;
}

#include "worker/worker.h"

#include "core/device.h"
#include "data/outside_program.h"
#include "plan/format.h"
#include "source/build_options.h"
#include "support/error.h"
#include "support/records.h"
#include "worker/attempt.h"
#include "worker/programs.h"
#include "worker/trials.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    Runtime *runtime;
    Suite *suite;
} Worker;

static json_t *list_devices(EngineSetup setup)
{
    cl_device_id devices[MAX_DEVICES];
    json_t *list = json_array();

    for (size_t i = 0, count = device_list(devices); i < count; i++) {
        DeviceInfo info;
        device_describe(devices[i], i, &info);
        if (setup.engine->describe)
            setup.engine->describe(&setup, &info, NULL);
        json_array_append_new(list, device_to_json(&info));
    }
    return json_pack("{so}", "devices", list);
}

/* A simulator, for which a case may cost a build, gets at once all faults that a launch can have
 * together. */
static char *canary_id(const Engine *engine, Kind kind)
{
    if (kind == KIND_DEADLOCK)
        return g_strdup("canary/deadlock/default");
    return g_strconcat("canary/faults/kind=", engine->has_own_device ? "all" : kind_names[kind],
                       NULL);
}

/* Runs kernels with a fault of each kind, and fails unless the engine finds them all. */
static bool run_canary(Runtime *runtime, unsigned planted, GError **error)
{
    g_autoptr(Suite) suite =
        suite_read(&shape_suite, files_new(), "kernels/canary.yaml", EMBEDDED, error);

    for (Kind kind = 0; planted; kind++) {
        if (!(planted & KIND_BIT(kind)))
            continue;
        g_autofree char *id = canary_id(runtime->engine, kind);
        g_auto(Report) report = attempt_run(runtime, suite, &(Attempt){.id = id});
        planted &= ~outcome_kinds(&report.outcome);
        if ((planted & KIND_BIT(kind)) && report.outcome.gap && !report.outcome.finding_count)
            return fail(error, "%s", report.outcome.reason);
        if (planted & KIND_BIT(kind))
            return fail(error,
                        "the %s engine missed the %s planted in clvet's canary, so its silence "
                        "would prove nothing",
                        runtime->engine->name, kind_names[kind]);
    }
    return true;
}

/* What has run of `files` since the last call; NULL if that is nothing, or if `files` is NULL. */
static json_t *take_coverage(const Runtime *runtime, const Files *files)
{
    g_autoptr(Coverage) coverage = coverage_new();

    if (runtime->engine->take_coverage)
        runtime->engine->take_coverage(runtime->engine_state, files, files ? coverage : NULL);
    return coverage_to_json(coverage);
}

static json_t *open_device(Worker *worker, const json_t *request, GError **error)
{
    EngineSetup setup = setup_from_json(json_object_get(request, "open"));
    unsigned planted = setup.engine->watches & ~setup.ignored;

    worker->runtime = runtime_open((size_t)json_get_int(request, "device"), &setup, error);
    if (!worker->runtime || (planted && !run_canary(worker->runtime, planted, error)))
        return NULL;
    take_coverage(worker->runtime, NULL); /* the canary's */
    return json_object();
}

static json_t *take_suite(Worker *worker, const json_t *suite, GError **error)
{
    suite_free(worker->suite);
    worker->suite = suite_from_json(&shape_suite, suite, error);
    return worker->suite ? json_object() : NULL;
}

static json_t *attempt_case(const Worker *worker, const json_t *request)
{
    const Engine *engine = worker->runtime->engine;
    bool covers = json_is_true(json_object_get(request, "covers"));
    Attempt attempt = attempt_from_json(json_object_get(request, "attempt"));
    g_autoptr(GError) error = NULL;
    g_auto(Report) report = {0};

    /* libclvet builds with these too, and does not go through program_get(). */
    if (build_options_check(attempt.options, &error))
        report = attempt_run(worker->runtime, worker->suite, &attempt);
    else
        outcome_stop(&report.outcome, GAP_ERROR, "%s", error->message);

    /* After these, the context may be lost, or the heap damaged by an overrun that nothing held. */
    unsigned harmful = KIND_BIT(KIND_API_ERROR) | (KIND_BIT(KIND_OUT_OF_BOUNDS) & ~engine->watches);
    bool retire = (outcome_kinds(&report.outcome) & harmful) ||
                  (engine->is_spent && engine->is_spent(worker->runtime->engine_state));
    return json_pack("{sosbso*}", "report", report_to_json(&report), "retire", retire, "coverage",
                     take_coverage(worker->runtime, covers ? worker->suite->files : NULL));
}

static json_t *read_signatures(const Worker *worker, const json_t *request, GError **error)
{
    g_auto(Outcome) outcome = {0};
    g_autoptr(json_t) kernels = json_object();
    Program *program = program_get(worker->runtime, json_get_text(request, "signatures"),
                                   json_get_text(request, "options"), NULL, &outcome);

    for (char *const *name = program ? program_kernel_names(program) : NULL; name && *name;
         name++) {
        const Kernel *kernel = program_kernel(program, *name, NULL, &outcome);
        if (kernel)
            json_object_set_new(kernels, *name, kernel_describe(kernel));
    }
    if (!outcome.finding_count && !outcome.gap)
        return json_pack("{sO}", "kernels", kernels);

    const char *detail = outcome.finding_count ? outcome.findings->detail : NULL;
    fail(error, "%s%s%s", outcome.finding_count ? outcome.findings->message : outcome.reason,
         detail ? "\n" : "", detail ? detail : "");
    return NULL;
}

static json_t *answer(Worker *worker, const json_t *request, GError **error)
{
    if (json_object_get(request, "devices"))
        return list_devices(setup_from_json(json_object_get(request, "devices")));
    if (json_object_get(request, "open"))
        return open_device(worker, request, error);
    if (json_object_get(request, "suite"))
        return take_suite(worker, json_object_get(request, "suite"), error);
    if (json_object_get(request, "signatures") && worker->runtime)
        return read_signatures(worker, request, error);
    if (json_object_get(request, "build") && worker->runtime)
        return trials_build(worker->runtime, request, error);
    if (json_object_get(request, "trial") && worker->runtime)
        return trials_run(worker->runtime, request, error);
    if (json_object_get(request, "attempt") && worker->runtime && worker->suite)
        return attempt_case(worker, request);
    fail(error, "the worker did not expect this request");
    return NULL;
}

static FILE *requests;

/* The supervisor has the terminal, and answers once the name is there. */
static void announce_program(const char *identity, const char *command)
{
    g_autoptr(json_t) message =
        json_pack("{soso}", "program", json_text(command), "identity", json_text(identity));
    g_autofree char *line = NULL;
    size_t room = 0;

    if (!json_write_line(WORKER_FD, message) || getline(&line, &room, requests) <= 0)
        _exit(1);
}

int worker_main(void)
{
    requests = fdopen(WORKER_FD, "r");
    if (!requests) {
        fputs("clvet: only clvet itself starts a worker\n", stderr);
        return 2;
    }
    /* A linker that a driver starts must not keep the line open after the worker has died. */
    fcntl(WORKER_FD, F_SETFD, FD_CLOEXEC);
    outside_program_set_announcer(announce_program);

    Worker worker = {0};
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, requests) > 0) {
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) request = json_loads(line, 0, NULL);
        g_autoptr(json_t) reply = answer(&worker, request, &error);
        if (!reply)
            reply = json_pack("{so}", "error", json_text(error->message));
        fflush(stdout);
        json_write_line(WORKER_FD, reply);
    }

    free(line);
    fclose(requests);
    suite_free(worker.suite);
    runtime_free(worker.runtime);
    return 0;
}

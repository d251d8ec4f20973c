#include "worker/worker.h"

#include "core/device.h"
#include "support/error.h"
#include "support/records.h"
#include "worker/attempt.h"
#include "worker/programs.h"

#include <fcntl.h>
#include <stdio.h>

typedef struct {
    Runtime *runtime;
    Oclgrind *oclgrind;
    Suite *suite;
} Worker;

static json_t *list_devices(void)
{
    cl_device_id devices[MAX_DEVICES];
    json_t *list = json_array();

    for (size_t i = 0, count = device_list(devices); i < count; i++) {
        DeviceInfo info;
        device_describe(devices[i], i, &info);
        json_array_append_new(list, device_to_json(&info));
    }
    return json_pack("{so}", "devices", list);
}

static json_t *open_device(Worker *worker, const json_t *request, GError **error)
{
    bool audit = json_is_true(json_object_get(request, "audit"));

    worker->oclgrind = audit ? oclgrind_attach(error) : NULL;
    if (audit && !worker->oclgrind)
        return NULL;
    worker->runtime = runtime_open((size_t)json_get_int(request, "open"), audit, error);
    if (!worker->runtime || (audit && !oclgrind_prove(worker->oclgrind, worker->runtime, error)))
        return NULL;
    return json_object();
}

static json_t *take_suite(Worker *worker, const json_t *suite, GError **error)
{
    suite_free(worker->suite);
    worker->suite = suite_from_json(suite, error);
    return worker->suite ? json_object() : NULL;
}

static json_t *attempt_case(const Worker *worker, const json_t *request)
{
    Attempt attempt = attempt_from_json(request);
    g_autoptr(Outcome) outcome =
        attempt_run(worker->runtime, worker->oclgrind, worker->suite, &attempt);

    /* After these, the context may be lost or the heap damaged. */
    bool retire = outcome_has(outcome, KIND_API_ERROR) ||
                  (worker->oclgrind ? oclgrind_is_spent(worker->oclgrind)
                                    : outcome_has(outcome, KIND_OUT_OF_BOUNDS));
    json_t *reply = json_pack("{s{}sb}", "outcome", "retire", retire);
    outcome_to_json(outcome, json_object_get(reply, "outcome"));
    json_set_text(reply, "digest", outcome->digest);
    return reply;
}

static json_t *read_signatures(const Worker *worker, const json_t *request, GError **error)
{
    g_autoptr(Outcome) outcome = outcome_new();
    g_autoptr(json_t) kernels = json_array();
    Program *program = program_get(worker->runtime, json_get_text(request, "signatures"),
                                   json_get_text(request, "options"), NULL, outcome);

    for (char *const *name = program ? program_kernel_names(program) : NULL; name && *name;
         name++) {
        const Kernel *kernel = program_kernel(program, *name, NULL, outcome);
        if (kernel)
            json_array_append_new(kernels, kernel_describe(kernel));
    }
    if (outcome->status == STATUS_PASS)
        return json_pack("{sO}", "kernels", kernels);

    const json_t *finding = json_array_get(outcome->findings, 0);
    const char *detail = json_get_text(finding, "detail");
    fail(error, "%s%s%s", finding ? json_get_text(finding, "message") : outcome->reason,
         detail ? "\n" : "", detail ? detail : "");
    return NULL;
}

static json_t *answer(Worker *worker, const json_t *request, GError **error)
{
    if (json_object_get(request, "devices"))
        return list_devices();
    if (json_object_get(request, "open"))
        return open_device(worker, request, error);
    if (json_object_get(request, "suite"))
        return take_suite(worker, json_object_get(request, "suite"), error);
    if (json_object_get(request, "signatures") && worker->runtime)
        return read_signatures(worker, request, error);
    if (json_object_get(request, "attempt") && worker->runtime && worker->suite)
        return attempt_case(worker, json_object_get(request, "attempt"));
    fail(error, "the worker did not expect this request");
    return NULL;
}

int worker_main(void)
{
    FILE *requests = fdopen(WORKER_FD, "r");
    if (!requests) {
        fputs("clvet: only clvet itself starts a worker\n", stderr);
        return EXIT_UNANSWERED;
    }
    /* A linker that a driver starts must not keep the line open after the worker has died. */
    fcntl(WORKER_FD, F_SETFD, FD_CLOEXEC);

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
    oclgrind_free(worker.oclgrind);
    return EXIT_PASSED;
}

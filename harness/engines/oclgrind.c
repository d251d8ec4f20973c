#include "engines/oclgrind.h"

#include "engines/oclgrind_log.h"
#include "support/error.h"
#include "worker/programs.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

struct Oclgrind {
    int log;
    char *path;
    size_t messages;
};

Oclgrind *oclgrind_attach(GError **error)
{
    int log = memfd_create("oclgrind-log", MFD_CLOEXEC);
    if (log < 0) {
        fail(error, "cannot make a file for Oclgrind's log: %s", g_strerror(errno));
        return NULL;
    }
    Oclgrind *oclgrind = g_new0(Oclgrind, 1);
    oclgrind->log = log;
    oclgrind->path = g_strdup_printf("/proc/self/fd/%d", log);
    g_setenv("OCLGRIND_LOG", oclgrind->path, TRUE);
    return oclgrind;
}

void oclgrind_free(Oclgrind *oclgrind)
{
    if (!oclgrind)
        return;
    close(oclgrind->log);
    g_free(oclgrind->path);
    g_free(oclgrind);
}

/* A race is logged at the next barrier, after the uninitialized reads that it causes. */
static void put_causes_first(Outcome *outcome)
{
    json_t *findings = outcome->findings;
    size_t at = 0;

    for (size_t left = json_array_size(findings); left > 0; left--) {
        json_t *finding = json_array_get(findings, at);
        if (g_str_equal(json_get_text(finding, "kind"), kind_name(KIND_UNINITIALIZED))) {
            json_array_append(findings, finding);
            json_array_remove(findings, at);
        } else {
            at++;
        }
    }
}

bool oclgrind_collect(Oclgrind *oclgrind, const Files *files, Outcome *outcome)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *log = NULL;

    if (!g_file_get_contents(oclgrind->path, &log, NULL, &error)) {
        outcome_stop(outcome, STATUS_ERROR, "cannot read Oclgrind's log: %s", error->message);
        return false;
    }
    LogSummary summary = log_read(log, files, outcome);
    oclgrind->messages += summary.messages;
    put_causes_first(outcome);
    return !summary.aborted;
}

bool oclgrind_is_spent(const Oclgrind *oclgrind)
{
    return oclgrind->messages > OCLGRIND_MAX_MESSAGES / 20;
}

static void run_canary(Runtime *runtime, Outcome *outcome)
{
    const size_t items = 2;
    g_autoptr(Files) files = files_new();
    const char *source = files_read(files, "kernels/canary.cl", EMBEDDED, NULL)->str;
    Program *program = program_get(runtime, source, "", NULL, outcome);
    const Kernel *kernel = program ? program_kernel(program, "canary", NULL, outcome) : NULL;
    if (!kernel)
        return;

    cl_int cells[2] = {0};
    cl_mem buffer =
        clCreateBuffer(runtime->context, CL_MEM_COPY_HOST_PTR, sizeof cells, cells, NULL);
    clSetKernelArg(kernel->handle, 0, sizeof(cl_mem), &buffer);
    clEnqueueNDRangeKernel(runtime->queue, kernel->handle, 1, NULL, &items, &items, 0, NULL, NULL);
    clFinish(runtime->queue);
    clReleaseMemObject(buffer);
}

bool oclgrind_prove(Oclgrind *oclgrind, Runtime *runtime, GError **error)
{
    static const Kind planted[] = {KIND_DATA_RACE, KIND_OUT_OF_BOUNDS, KIND_UNINITIALIZED,
                                   KIND_BARRIER_DIVERGENCE};
    g_autoptr(Outcome) outcome = outcome_new();

    /* The canary writes out of bounds, which only a simulator forgives. */
    if (g_strcmp0(runtime->info.platform, "Oclgrind") != 0)
        return fail(error, "the oclgrind program did not take over OpenCL: the device is %s",
                    runtime->info.name);
    run_canary(runtime, outcome);
    oclgrind_collect(oclgrind, NULL, outcome);

    for (size_t i = 0; i < G_N_ELEMENTS(planted); i++) {
        if (!outcome_has(outcome, planted[i]))
            return fail(error,
                        "Oclgrind missed the %s planted in clvet's canary, so its silence would "
                        "prove nothing",
                        kind_name(planted[i]));
    }
    return true;
}

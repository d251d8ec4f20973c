/* The engine that audits on the virtual GPU. The driver in harness/virtual/ does the checking. */
#include "engines/engine.h"
#include "engines/virtual/coverage.h"
#include "engines/virtual/driver.h"
#include "engines/virtual/findings.h"
#include "engines/virtual/trials.h"
#include "support/error.h"

typedef struct {
    const VirtualFunctions *driver;
    GArray *found;     /* each VirtualFinding of the case so far */
    double time_limit; /* of the case; 0 for none */
    double spent;      /* in its launches so far */
    bool gave_up;
    Variation variation;
    uint64_t seed;
} Virtual;

static bool wrap_worker(const EngineSetup *setup, G_GNUC_UNUSED GStrvBuilder *command,
                        GStrv *environment, GError **error)
{
    return virtual_driver_select(setup, environment, error);
}

static void *start(GError **error)
{
    const VirtualFunctions *driver = virtual_driver_functions();
    if (!driver) {
        fail(error, "OpenCL's loader did not load the virtual GPU; use --engine native");
        return NULL;
    }
    const char *trouble = driver->trouble();
    if (trouble) {
        fail(error, "the virtual GPU cannot build kernels: %s; --engine oclgrind needs no clang",
             trouble);
        return NULL;
    }
    Virtual gpu = {.driver = driver, .found = g_array_new(FALSE, FALSE, sizeof(VirtualFinding))};
    return g_memdup2(&gpu, sizeof gpu);
}

static void stop(void *state)
{
    Virtual *gpu = state;
    g_array_unref(gpu->found);
    g_free(gpu);
}

static void begin_case(void *state, const WatchedCase *watched)
{
    Virtual *gpu = state;

    g_array_set_size(gpu->found, 0);
    gpu->time_limit = watched->time_limit;
    gpu->spent = 0;
    gpu->gave_up = false;
}

static void vary(void *state, Variation variation, uint64_t seed)
{
    Virtual *gpu = state;

    gpu->variation = variation;
    gpu->seed = seed;
}

static Heeded take_heeded(void *state)
{
    const Virtual *gpu = state;
    VirtualTraits traits = gpu->driver->take_traits();
    return (Heeded){.width = traits.heed_sub_group_size, .schedule = traits.heed_schedule};
}

static cl_int mark_unwritten(void *state, cl_mem memory, size_t offset, size_t size)
{
    const Virtual *gpu = state;
    return gpu->driver->mark_unwritten(memory, offset, size);
}

/* Each launch gets the time that its case has left. None follows one that was given up, since its
 * faults would only be that one's effects. */
static cl_int enqueue(void *state, cl_command_queue queue, cl_kernel kernel, Range range)
{
    const double least_seconds = 1e-3;
    Virtual *gpu = state;
    VirtualSettings settings = {.sub_group_size = gpu->variation.width,
                                .schedule = (VirtualSchedule)gpu->variation.schedule,
                                .seed = gpu->seed,
                                .keeps_coverage = true};

    if (gpu->time_limit > 0)
        settings.time_limit = MAX(gpu->time_limit - gpu->spent, least_seconds);
    gpu->driver->configure(&settings);

    gint64 started = g_get_monotonic_time();
    cl_int code = executor_launch(&(Executor){.queue = queue}, kernel, range);
    if (code == CL_SUCCESS)
        code = clFinish(queue);
    gpu->spent += (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;

    for (VirtualFinding found; gpu->driver->take_finding(&found);) {
        g_array_append_val(gpu->found, found);
        gpu->gave_up |= virtual_fault_stops(found.fault);
    }
    return gpu->gave_up ? ENGINE_STOPPED : code;
}

static void add_findings(const Virtual *gpu, bool unwritten, const Files *files, Outcome *outcome)
{
    for (guint i = 0; i < gpu->found->len; i++) {
        const VirtualFinding *found = &g_array_index(gpu->found, VirtualFinding, i);
        if ((found->fault == FAULT_UNWRITTEN) == unwritten)
            virtual_finding_add(found, files, outcome);
    }
}

/* A race often reads its value before that is written, so unwritten values come last. */
static bool collect(void *state, const Files *files, Outcome *outcome)
{
    const Virtual *gpu = state;

    add_findings(gpu, false, files, outcome);
    add_findings(gpu, true, files, outcome);
    return !gpu->gave_up;
}

static void take_coverage(void *state, const Files *files, Coverage *coverage)
{
    const Virtual *gpu = state;
    virtual_coverage_take(gpu->driver, files, coverage);
}

static TrialReport try_launch(void *state, const Executor *on, cl_kernel kernel, TrialLaunch *trial)
{
    const Virtual *gpu = state;
    return virtual_trial_run(gpu->driver, on, kernel, trial);
}

const Engine engine_virtual = {
    .name = "virtual",
    .title = "the virtual GPU",
    .watches = AUDIT_KINDS,
    .cost_per_second = 2e4,
    .build_options = "",
    .has_own_device = true,
    .poses = true,
    .keeps_time = true,
    .replay = REPLAY_WITH_CLVET,
    .wrap_worker = wrap_worker,
    .start = start,
    .stop = stop,
    .begin_case = begin_case,
    .vary = vary,
    .take_heeded = take_heeded,
    .mark_unwritten = mark_unwritten,
    .enqueue = enqueue,
    .collect = collect,
    .take_coverage = take_coverage,
    .try_launch = try_launch,
};

#include "worker/runtime.h"

#include "core/device.h"
#include "support/error.h"
#include "worker/local_arrays.h"
#include "worker/programs.h"
#include "worker/sessions.h"

#include <clvet/clvet.h>

static void drop_context(Runtime *runtime)
{
    g_hash_table_remove_all(runtime->programs);
    g_hash_table_remove_all(runtime->compiled);
    g_clear_pointer(&runtime->sessions, sessions_free);
    g_clear_pointer(&runtime->queue, clReleaseCommandQueue);
    g_clear_pointer(&runtime->context, clReleaseContext);
}

Gap runtime_lack(const Runtime *runtime)
{
    return runtime->engine->has_own_device ? GAP_ENGINE : GAP_SKIP;
}

Gap runtime_lack_of_room(const Runtime *runtime)
{
    bool is_set = runtime->setup.group_size || runtime->setup.local_memory || *runtime->info.gpu;
    return is_set ? GAP_SKIP : runtime_lack(runtime);
}

bool runtime_renew(Runtime *runtime, GError **error)
{
    cl_int code = CL_SUCCESS;

    drop_context(runtime);
    runtime->context = clCreateContext(NULL, 1, &runtime->device, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        runtime->queue = clCreateCommandQueue(runtime->context, runtime->device, 0, &code);
    return code == CL_SUCCESS ||
           fail(error, "cannot open %s: %s", runtime->info.name, clvet_cl_error_name(code));
}

static bool open_device(Runtime *runtime, size_t index, const EngineSetup *setup, GError **error)
{
    cl_device_id devices[MAX_DEVICES];
    cl_bool little = CL_TRUE;

    if (index >= device_list(devices))
        return fail(error, "device %zu has gone", index);
    runtime->device = devices[index];
    device_describe(runtime->device, index, &runtime->info);
    clGetDeviceInfo(runtime->device, CL_DEVICE_ENDIAN_LITTLE, sizeof little, &little, NULL);
    if (!little)
        return fail(error, "clvet handles only little-endian devices");
    return !setup->engine->describe || setup->engine->describe(setup, &runtime->info, error);
}

Runtime *runtime_open(size_t index, const EngineSetup *setup, GError **error)
{
    const Engine *engine = setup->engine;
    g_autoptr(Runtime) runtime = g_new0(Runtime, 1);

    runtime->setup = *setup;
    runtime->engine = engine;
    runtime->programs = programs_new();
    runtime->compiled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    runtime->local_arrays = local_arrays_new();
    runtime->engine_state = engine->start ? engine->start(error) : NULL;
    if (*error || !open_device(runtime, index, setup, error) || !runtime_renew(runtime, error))
        return NULL;
    runtime->guard = engine_guard(engine, &runtime->info);
    return g_steal_pointer(&runtime);
}

void runtime_free(Runtime *runtime)
{
    if (!runtime)
        return;
    drop_context(runtime);
    g_hash_table_unref(runtime->programs);
    g_hash_table_unref(runtime->compiled);
    g_hash_table_unref(runtime->local_arrays);
    if (runtime->engine_state)
        runtime->engine->stop(runtime->engine_state);
    g_free(runtime);
}

/* A driver's thread tells when a kernel starts, and may do so late. */
static struct {
    GMutex lock;
    bool compiling;
    json_t *running; /* the last announcement of a run */
} progress;

static json_t *phase_message(Phase phase, const char *doing)
{
    return json_pack("{siso}", "phase", phase, "doing", json_text(doing));
}

void runtime_announce(Phase phase, const char *doing)
{
    g_autoptr(json_t) message = phase_message(phase, doing);
    json_write_line(WORKER_FD, message);
}

void runtime_announce_run(const char *doing, const char *kernel, bool is_one_launch)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&progress.lock);
    json_decref(progress.running);
    progress.running = phase_message(PHASE_RUN, doing);
    json_set_text(progress.running, "kernel", kernel);
    json_set_int(progress.running, "is_one_launch", is_one_launch);
    json_write_line(WORKER_FD, progress.running);
}

void runtime_building(bool building)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&progress.lock);
    if (building)
        runtime_announce(PHASE_BUILD, "compiling a kernel for its launch");
    else if (progress.compiling)
        json_write_line(WORKER_FD, progress.running);
    progress.compiling = building;
}

/* PoCL may make code for each group size, for an offset of 0, and for a small grid. */
static bool will_compile(Runtime *runtime, cl_kernel kernel, const Range *range)
{
    const size_t *sizes = range->local[0] ? range->local : range->global;
    bool has_offset = range->offset[0] || range->offset[1] || range->offset[2];
    bool is_small = (range->global[0] | range->global[1] | range->global[2]) < UINT16_MAX;

    return runtime->info.compiles_at_launch &&
           g_hash_table_add(runtime->compiled,
                            g_strdup_printf("%p %zu %zu %zu %d %d", (void *)kernel, sizes[0],
                                            sizes[1], sizes[2], has_offset, is_small));
}

cl_int runtime_enqueue(void *worker, cl_command_queue queue, cl_kernel kernel, Range range)
{
    Runtime *runtime = worker;
    const Executor on = {runtime->context, queue, NULL};

    if (runtime->engine->enqueue)
        return runtime->engine->enqueue(runtime->engine_state, queue, kernel, range);
    if (!will_compile(runtime, kernel, &range))
        return executor_launch(&on, kernel, range);

    cl_int code = executor_launch_compiling(&on, kernel, range, runtime_building);
    runtime_building(false);
    return code;
}

cl_int runtime_launch(Runtime *runtime, cl_command_queue queue, cl_kernel kernel, Range range,
                      const clvet_argument *arguments)
{
    return runtime->launcher
               ? runtime->launcher->launch(runtime->engine_state, queue, kernel, range, arguments)
               : runtime_enqueue(runtime, queue, kernel, range);
}

bool api_check(Outcome *outcome, cl_int code, const char *format, ...)
{
    if (code == CL_SUCCESS || code == ENGINE_STOPPED)
        return code == CL_SUCCESS;
    va_list args;
    va_start(args, format);
    g_autofree char *call = g_strdup_vprintf(format, args);
    va_end(args);
    Facts facts = {.account = call, .what = clvet_cl_error_name(code), .code = code};
    if (code == CL_OUT_OF_HOST_MEMORY || code == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
        g_autofree char *message = rule_word(RULE_FAILED_CALL, facts);
        return outcome_stop(outcome, GAP_ERROR, "out of memory: %s", message);
    }
    outcome_add(outcome, RULE_FAILED_CALL, facts);
    return false;
}

#include "worker/runtime.h"

#include "calls/sessions.h"
#include "core/device.h"
#include "support/error.h"
#include "worker/programs.h"

#include <clvet/clvet.h>

static void drop_context(Runtime *runtime)
{
    g_hash_table_remove_all(runtime->programs);
    g_clear_pointer(&runtime->sessions, sessions_free);
    g_clear_pointer(&runtime->queue, clReleaseCommandQueue);
    g_clear_pointer(&runtime->context, clReleaseContext);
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

    runtime->engine = engine;
    runtime->programs = programs_new();
    runtime->engine_state = engine->start ? engine->start(error) : NULL;
    if (*error || !open_device(runtime, index, setup, error) || !runtime_renew(runtime, error))
        return NULL;
    return g_steal_pointer(&runtime);
}

void runtime_free(Runtime *runtime)
{
    if (!runtime)
        return;
    drop_context(runtime);
    g_hash_table_unref(runtime->programs);
    if (runtime->engine_state)
        runtime->engine->stop(runtime->engine_state);
    g_free(runtime);
}

void runtime_announce(Phase phase, const char *doing)
{
    g_autoptr(json_t) message = json_pack("{siso}", "phase", phase, "doing", json_text(doing));
    json_write_line(WORKER_FD, message);
}

bool api_check(Outcome *outcome, cl_int code, const char *format, ...)
{
    if (code == CL_SUCCESS)
        return true;
    va_list args;
    va_start(args, format);
    g_autofree char *call = g_strdup_vprintf(format, args);
    va_end(args);
    outcome_add(outcome, KIND_API_ERROR, "%s failed with %s (%d)", call, clvet_cl_error_name(code),
                code);
    return false;
}

/* The device that a worker has open, with what it keeps from case to case. */
#pragma once

#include "core/device.h"
#include "core/executor.h"
#include "worker/protocol.h"

#include <CL/cl.h>

typedef struct {
    cl_device_id device;
    DeviceInfo info;
    EngineSetup setup;
    const Engine *engine;
    const Launcher *launcher; /* the engine's, while the steps that it is to watch run; else NULL */
    void *engine_state;
    size_t guard; /* bytes on each side of a buffer */
    cl_context context;
    cl_command_queue queue;
    GHashTable *programs;      /* see programs.h */
    GHashTable *compiled;      /* the kinds of launch that the driver has made code for */
    GHashTable *local_arrays;  /* see local_arrays.h */
    struct Sessions *sessions; /* see sessions.h; NULL until a step calls libclvet */
} Runtime;

Runtime *runtime_open(size_t index, const EngineSetup *setup, GError **error);
void runtime_free(Runtime *runtime);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runtime, runtime_free)

/* What it means for a case that the device lacks something. A simulator stands in for the user's
 * devices, so what it lacks excuses nothing. */
Gap runtime_lack(const Runtime *runtime);

/* Likewise where a limit may be the cause. One that the user has set is a device's. */
Gap runtime_lack_of_room(const Runtime *runtime);

/* Drops the context with all that belongs to it, and makes a new one. */
bool runtime_renew(Runtime *runtime, GError **error);

/* Enqueues a kernel whose arguments are set. If the driver compiles it first, that counts as a
 * build. */
cl_int runtime_enqueue(void *worker, cl_command_queue queue, cl_kernel kernel, Range range);

/* Likewise, unless the engine takes the launch over, for which it needs those arguments. */
cl_int runtime_launch(Runtime *runtime, cl_command_queue queue, cl_kernel kernel, Range range,
                      const clvet_argument *arguments);

/* Counts the time from true to false as a build's, in the middle of a run. */
void runtime_building(bool building);

/* Tells the supervisor what the worker is doing, should it not come back. */
void runtime_announce(Phase phase, const char *doing);

/* The same for PHASE_RUN. `kernel` names what runs, and may be NULL. */
void runtime_announce_run(const char *doing, const char *kernel, bool is_one_launch);

/* Returns true for CL_SUCCESS, and otherwise adds an api-error about the call described. A lack of
 * memory is no finding, and makes the case an error. */
bool api_check(Outcome *outcome, cl_int code, const char *format, ...) G_GNUC_PRINTF(3, 4);

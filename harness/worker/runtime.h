/* The device that a worker has open, with what it keeps from case to case. */
#pragma once

#include "core/device.h"
#include "core/outcome.h"
#include "worker/protocol.h"

#include <CL/cl.h>

typedef struct {
    cl_device_id device;
    DeviceInfo info;
    const Engine *engine;
    void *engine_state;
    cl_context context;
    cl_command_queue queue;
    GHashTable *programs;      /* see programs.h */
    struct Sessions *sessions; /* see calls/sessions.h; NULL until a step calls libclvet */
} Runtime;

Runtime *runtime_open(size_t index, const EngineSetup *setup, GError **error);
void runtime_free(Runtime *runtime);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runtime, runtime_free)

/* Drops the context with all that belongs to it, and makes a new one. */
bool runtime_renew(Runtime *runtime, GError **error);

/* Tells the supervisor what the worker is doing, should it not come back. */
void runtime_announce(Phase phase, const char *doing);

/* Returns true for CL_SUCCESS, and otherwise adds an api-error about the call described. */
bool api_check(Outcome *outcome, cl_int code, const char *format, ...) G_GNUC_PRINTF(3, 4);

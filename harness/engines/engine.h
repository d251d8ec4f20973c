/* An engine is a way to run kernels and watch them. Each is one file and a row in engine.c. */
#pragma once

#include "core/device.h"
#include "core/outcome.h"
#include "source/files.h"

typedef struct Engine Engine;

/* An engine with its settings. A worker keeps one setup for life. */
typedef struct {
    const Engine *engine;
    uint64_t group_size, local_memory; /* of a simulated device; 0 leaves a limit at its default */
    bool allow_equal_stores;           /* then stores of one value do not race */
    unsigned ignored;                  /* the kinds that it does not look for */
} EngineSetup;

enum {
    /* What the results alone can show. */
    PLAIN_KINDS = (KIND_BIT(KIND_COUNT) - 1) & ~KIND_BIT(KIND_DATA_RACE) &
                  ~KIND_BIT(KIND_BARRIER_DIVERGENCE) & ~KIND_BIT(KIND_UNINITIALIZED),
    /* What takes watching each access. */
    AUDIT_KINDS = KIND_BIT(KIND_DATA_RACE) | KIND_BIT(KIND_BARRIER_DIVERGENCE) |
                  KIND_BIT(KIND_UNINITIALIZED) | KIND_BIT(KIND_OUT_OF_BOUNDS),
};

/* Any of the functions may be NULL. `state` is what start() returned. */
struct Engine {
    const char *name;
    unsigned watches; /* the kinds that it finds with their lines, and must find in the canary */
    unsigned fragile; /* those whose detection is known to crash it */
    bool simulates;   /* it has a slow device of its own, whose crashes are not the kernel's */
    double cost_per_second; /* of plans, on the slowest machine that anyone would wait for */
    const char *build_options;

    /* In the supervisor: adds the words that go before a worker's command, and sets its variables.
     */
    bool (*wrap_worker)(const EngineSetup *setup, GStrvBuilder *command, GStrv *environment,
                        GError **error);

    /* Checks and corrects what the driver says of a device. */
    bool (*describe)(const EngineSetup *setup, DeviceInfo *device, GError **error);

    /* In the worker, before its first OpenCL call. */
    void *(*start)(GError **error);
    void (*stop)(void *state);

    /* Adds what it saw during a case. Returns false if a kernel may not have run to its end. */
    bool (*collect)(void *state, const Files *files, Outcome *outcome);

    /* Whether the next case deserves a new process. */
    bool (*is_spent)(const void *state);
};

extern const Engine engine_plain, engine_oclgrind;

/* NULL past the last. */
const Engine *engine_at(size_t index);
const Engine *engine_find(const char *name);

/* How many guard bytes a buffer has on each side. A simulator needs none: it sees each overrun. */
size_t engine_guard(const Engine *engine, const DeviceInfo *device);

/* An engine is a way to run kernels and watch them. Each is a folder and a row in engine.c. No
 * other code asks which engine it has, only what the engine says of itself here. */
#pragma once

#include "core/device.h"
#include "core/executor.h"
#include "core/view.h"
#include "engines/gpu.h"
#include "engines/trial.h"
#include "engines/variation.h"
#include "source/files.h"
#include "support/coverage.h"

#include <clvet/clvet.h>

typedef struct Engine Engine;

/* An engine with its settings. A worker keeps one setup for life. */
typedef struct {
    const Engine *engine;
    uint64_t group_size, local_memory; /* of a simulated device; 0 leaves a limit at its default */
    const Gpu *gpu; /* that it poses as, or NULL; a worker goes by its DeviceInfo instead */
    const DeviceInfo *stands_in_for; /* whose kind and compute units it has; may be NULL */
    bool has_one_type;       /* it is no CPU as well, since libraries look its type up in tables */
    bool allow_equal_stores; /* then stores of one value do not race */
    unsigned ignored;        /* the kinds that it does not look for */
} EngineSetup;

/* A case, as an engine sees it. */
typedef struct {
    const EngineSetup *setup;
    const DeviceInfo *info;
    cl_device_id device;
    cl_context context;
    unsigned lock_step;
    double time_limit; /* of its launches together, in seconds; 0 for none */
    Outcome *outcome;

    /* The worker's ways to enqueue a kernel, and to say that the time goes to a build. */
    cl_int (*enqueue)(void *worker, cl_command_queue queue, cl_kernel kernel, Range range);
    void (*building)(bool building);
    void *worker;
} WatchedCase;

enum {
    /* In place of an OpenCL error: the engine has made the outcome say why it cannot go on. */
    ENGINE_STOPPED = 1
};

/* How a real device has built a case's kernels. A simulator needs this to stand in for it. */
typedef struct {
    const char *macros; /* directives that set those which the source asks about; may be NULL */
    unsigned width;     /* of its sub-groups; 0 if that is not known */
} DeviceBuild;

/* An engine that launches kernels of its own in place of a case's. It may have the case run several
 * times, of which the first is judged. */
typedef struct {
    /* Again at each refill. The gaps follow, through mark_unwritten(). */
    void (*add_buffer)(void *state, const Memory *memory);

    cl_int (*add_copy)(void *state, cl_command_queue queue, cl_mem from, cl_mem to);

    /* `from` is NULL if the host has the bytes. */
    void (*add_transfer)(void *state, cl_mem from, cl_mem to, size_t bytes);

    cl_int (*launch)(void *state, cl_command_queue queue, cl_kernel kernel, Range range,
                     const clvet_argument *arguments);

    /* Returns whether it wants another run. `after` is NULL if this one failed. */
    bool (*end_run)(void *state, const HostBuffer *after);

    /* It holds until the next case. */
    DeviceBuild (*tell_build)(const void *state);
} Launcher;

/* What the rest of clvet must work around. An engine without flaws leaves all of this zero. */
typedef struct {
    bool misjudges_equal_stores; /* they all race, or with `allow_equal_stores` too few do */
    unsigned fragile;            /* the kinds whose detection is known to crash it */
    bool small_cases_only;       /* it is slow; see supervisor/simulator_choice.h */
    bool partial_language;       /* it fails to build or to load some kernels that are right */
    bool needs_rows;             /* it must get a launch as range_as_rows() makes it */
    bool needs_fresh_context;    /* for each case */
    bool needs_lent_memory;      /* to take a buffer that has no contents for unwritten */
    bool sums_constant_memory;   /* it holds all arguments together to the limit for one */
    bool sums_local_arrays; /* of each kernel whose name starts with that of the one asked about */

    /* Each is NULL, or says why it cannot take a case that has such a thing. */
    const char *with_transfers, *with_uneven_groups;

    /* What a program uses that makes it take written values for unwritten, or else NULL. */
    const char *(*loses_track_in)(const char *source, bool has_images);
} Flaws;

/* How a reproducer shows what an engine has found. */
typedef enum {
    REPLAY_ON_DEVICE,
    REPLAY_UNDER_OCLGRIND,
    REPLAY_WITH_CLVET,
} ReplayKind;

/* Any of the functions may be NULL. `state` is what start() returned. */
struct Engine {
    const char *name;    /* as --engine takes it */
    const char *title;   /* as a sentence has it */
    const char *program; /* that must be on the PATH; may be NULL */
    unsigned watches;    /* the kinds that it finds with their lines, and must find in the canary */
    double cost_per_second; /* of plans, on the slowest machine that anyone would wait for */
    const char *build_options;

    /* It simulates a device, which stands in for the user's and has the limits of its setup. That
     * device holds every fault of a kernel, so it needs no guard zones, and a crash is its own. */
    bool has_own_device;
    bool rewrites_kernels; /* the driver runs them with checks added, and never as they are */
    bool poses;            /* it takes a `gpu` */
    bool keeps_time;       /* it ends a launch at the time limit, and says where that was */
    ReplayKind replay;
    Flaws flaws;
    const Launcher *launcher; /* may be NULL */

    /* In the supervisor: adds the words that go before a worker's command, and sets its variables.
     */
    bool (*wrap_worker)(const EngineSetup *setup, GStrvBuilder *command, GStrv *environment,
                        GError **error);

    /* Checks and corrects what the driver says of a device. */
    bool (*describe)(const EngineSetup *setup, DeviceInfo *device, GError **error);

    /* In the worker, before its first OpenCL call. */
    void *(*start)(GError **error);
    void (*stop)(void *state);

    /* Before the first step of a case. */
    void (*begin_case)(void *state, const WatchedCase *watched);

    /* Says how the launches that follow are run. An engine that has this has the next too. */
    void (*vary)(void *state, Variation variation, uint64_t seed);

    /* What the launches since the last call can observe of that. */
    Heeded (*take_heeded)(void *state);

    /* Makes bytes of a buffer or an image count as never written, whatever they hold. */
    cl_int (*mark_unwritten)(void *state, cl_mem memory, size_t offset, size_t size);

    /* Enqueues a kernel as it is, in place of executor_launch(). */
    cl_int (*enqueue)(void *state, cl_command_queue queue, cl_kernel kernel, Range range);

    /* Adds what it saw during a case. Returns false if a kernel may not have run to its end. */
    bool (*collect)(void *state, const Files *files, Outcome *outcome);

    /* Adds what has run of `files` since the last call. `coverage` is NULL if nobody wants that. */
    void (*take_coverage)(void *state, const Files *files, Coverage *coverage);

    /* Outside any case. It leaves in the trial the counts to which its arguments have grown. */
    TrialReport (*try_launch)(void *state, const Executor *on, cl_kernel kernel,
                              TrialLaunch *trial);

    /* Whether the next case deserves a new process. */
    bool (*is_spent)(const void *state);
};

/* The driver as it is, with guard zones around each buffer. */
extern const Engine engine_plain;

/* The engines that audit, the best first, and then NULL. The first is the default. */
extern const Engine *const auditors[];

/* NULL if there is none of that name. */
const Engine *engine_find(const char *name);

bool engine_is_installed(const Engine *engine);

/* Whether a case of this cost may be given to it without being asked for. */
bool engine_is_quick_for(const Engine *engine, uint64_t cost);

/* The best auditor with a device of its own, and the best without. */
const Engine *engine_simulator(void);
const Engine *engine_for_real_devices(void);

/* The auditor to suggest for a case that is beyond this one. */
const Engine *engine_alternative(const Engine *engine);

/* The simulator, with the limits of another device. */
EngineSetup engine_posing_as(const DeviceInfo *device);

/* How many guard bytes a buffer has on each side. A simulator needs none: it sees each overrun. */
size_t engine_guard(const Engine *engine, const DeviceInfo *device);

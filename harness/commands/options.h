/* The options that several commands share. */
#pragma once

#include "supervisor/shard.h"
#include "supervisor/verdict.h"

struct Command;

/* Which of them a command takes. */
typedef enum {
    TAKES_DEVICE = 1 << 0,
    TAKES_SOURCE = 1 << 1, /* --source, --require */
    TAKES_CASES = 1 << 2,  /* --case, --tier */
    TAKES_SHARD = 1 << 3,
    TAKES_SWEEP = 1 << 4,
    TAKES_SEED = 1 << 5, /* --seed, --build-options */
    TAKES_JOBS = 1 << 6,
    TAKES_RESULTS = 1 << 7,
    TAKES_RESUME = 1 << 8,
    TAKES_VERDICTS = 1 << 9, /* --repeat, --fail-fast, --verbose */
    TAKES_SHAKE = 1 << 10,
    TAKES_LIMITS = 1 << 11, /* of a simulated device */
    TAKES_ENGINE = 1 << 12,
    TAKES_TRIAGE = 1 << 13,
    TAKES_TIMEOUT = 1 << 14,
    TAKES_WAIVERS = 1 << 15,
    TAKES_GPU = 1 << 16,
    TAKES_COVERAGE = 1 << 17,
    TAKES_EXECUTION = TAKES_SEED | TAKES_TIMEOUT,
    TAKES_CASE_RUNS = TAKES_DEVICE | TAKES_SOURCE | TAKES_CASES | TAKES_SHARD | TAKES_EXECUTION |
                      TAKES_JOBS | TAKES_RESULTS | TAKES_RESUME | TAKES_VERDICTS | TAKES_WAIVERS,
} Takes;

typedef struct {
    Query query; /* its `suites` are the words that are no option */
    Shard shard;
    CaseOptions how;
    WorkerSettings worker_settings;
    gboolean audits;       /* set by a command whose cases run under the auditor, and not plainly */
    const Engine *auditor; /* from --engine, if the command takes that */
    const char *device;    /* from the option or the environment; may be NULL */
    bool is_device_typed;
    unsigned jobs; /* 0 for the default */
    char *results, *out, *coverage;
    GPtrArray *gpus; /* each Gpu of --gpu; NULL without that option */
    GStrv waivers;
    gboolean resume, fail_fast, verbose, triage;
    bool names_areas;

    /* As typed. */
    struct {
        char *device, *tier, *shard, *seed, *repeat, *jobs, *timeout, *build_options,
            *max_group_size, *local_memory, *engine, *programs;
        GStrv gpus;
        gboolean sweep, shake;
    } typed;
} Options;

/* Reads `argv`. `own` lists the command's other options, and may be NULL. --help exits. */
bool options_parse(Options *options, const struct Command *command, Takes takes,
                   const GOptionEntry *own, char **argv, GError **error);
void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

/* Reads the value of a numeric option; leaves `*number` alone if `text` is NULL. */
bool option_number(const char *name, const char *text, uint64_t least, uint64_t most,
                   uint64_t *number, GError **error);

/* The DeviceInfo of the devices meant, or of the engine's own, once for each of the `gpus`. */
GPtrArray *options_devices(const Options *options, GError **error);

/* The Gpu that one of those devices poses as, or NULL. */
const Gpu *options_gpu(const Options *options, const DeviceInfo *device);

/* How many cases to run at a time. */
unsigned options_jobs(const Options *options);

/* The options that a rerun on `device` needs, quoted for a shell. */
char *options_for_rerun(const Options *options, const DeviceInfo *device);

/* The `settings` of a `run` record. */
json_t *options_settings(const Options *options);

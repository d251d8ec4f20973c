/* Runs an application on the virtual GPU, and reports what that finds. */
#pragma once

#include "engines/engine.h"
#include "supervisor/status.h"
#include "support/json.h"

typedef struct {
    char **command;
    const char *name;  /* of the suite in the results */
    const char *rerun; /* the words of a command line that follow its --gpu */
    GPtrArray *gpus;   /* each Gpu to run it as; may be NULL */
    char **kernels;    /* globs; NULL for all */
    bool is_also_cpu;
    double time_limit; /* of a launch, in seconds */
    char **waivers;
    const char *results, *coverage; /* paths; each may be NULL */
    json_t *settings;               /* for the results */
} CheckRequest;

ExitStatus check_run(const CheckRequest *check, GError **error);

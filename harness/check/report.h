/* Gives each case of a check its status, and writes to the terminal and the results. */
#pragma once

#include "check/cases.h"
#include "check/check.h"
#include "supervisor/results.h"
#include "supervisor/waivers.h"
#include "support/coverage.h"

typedef struct {
    const CheckRequest *check;
    EngineSetup setup;
    const DeviceInfo *device;
    const Waivers *waivers;
    Results *results;
    Coverage *coverage; /* of this run */
    json_t *run;        /* the record that `results` was opened with */
    gint64 started;     /* by g_get_monotonic_time() */
} CheckReport;

/* `kept_folder` is as program_texts_kept_folder() gives it. */
ExitStatus report_cases(const CheckReport *report, GPtrArray *cases, const char *kept_folder,
                        GError **error);

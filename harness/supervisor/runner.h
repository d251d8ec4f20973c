/* Runs cases on one device, and records each as it ends. */
#pragma once

#include "supervisor/results.h"
#include "supervisor/terminal.h"
#include "supervisor/triage.h"
#include "supervisor/verdict.h"
#include "supervisor/waivers.h"

/* Gets each triaged failure before it is recorded, on the thread that ran it. */
typedef struct {
    void (*call)(void *context, const CaseOptions *how, const Case *subject, const Verdict *verdict,
                 Triage *triage);
    void *context;
} FollowUp;

typedef struct {
    const GPtrArray *cases;
    WorkerSettings worker_settings;
    CaseOptions how;
    unsigned jobs;
    bool fail_fast;
    bool names_areas;         /* its verdict says which parts of the driver were tested */
    const GPtrArray *devices; /* all of the machine's, if failures are to be triaged; else NULL */
    FollowUp follow_up;
    const char *rerun_start; /* a command line, into which go a suite and a case: */
    const char *rerun_end;   /* START SUITE --case ID END */
} Run;

/* Writes the next section of `results`, leaving out the cases that it has already. Fails only if
 * the results cannot be written. */
bool run_cases(const Run *run, Results *results, Terminal *terminal, GError **error);

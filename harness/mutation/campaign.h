/* Tries the unchanged kernel and then each mutant, records them, and shows the score. */
#pragma once

#include "mutation/hunt.h"
#include "supervisor/results.h"

typedef struct {
    const Suite *suite;
    const GPtrArray *mutants; /* those to try */
    const json_t *equivalents;
    Hunt *hunt;
    WorkerSettings worker_settings;
    unsigned jobs;
    double least_score; /* in percent; a lower adjusted score is a finding */
} Campaign;

/* Sees that the unchanged kernel passes; without that, no kill would mean anything. */
ExitStatus campaign_check_original(const Campaign *campaign, GError **error);

/* Writes the next section of `results`, leaving out the mutants that it has already. */
ExitStatus campaign_run(const Campaign *campaign, Results *results, GError **error);

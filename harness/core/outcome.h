/* What came of a case: its status, and the findings behind it. */
#pragma once

#include "support/json.h"

#include <stdbool.h>

/* From best to worst; merging two outcomes keeps the worse. */
typedef enum {
    STATUS_PASS,
    STATUS_SKIP,
    STATUS_XFAIL,
    STATUS_ERROR,
    STATUS_XPASS,
    STATUS_FAIL,
    STATUS_FLAKY,
    STATUS_TIMEOUT,
    STATUS_CRASH,
    STATUS_COUNT
} Status;

typedef enum {
    KIND_MISMATCH,
    KIND_UNSTABLE,
    KIND_OUT_OF_BOUNDS,
    KIND_DATA_RACE,
    KIND_BARRIER_DIVERGENCE,
    KIND_UNINITIALIZED,
    KIND_BUILD_ERROR,
    KIND_API_ERROR,
    KIND_CRASH,
    KIND_TIMEOUT,
    KIND_COUNT
} Kind;

typedef enum {
    EXIT_PASSED = 0,
    EXIT_FOUND = 1,
    EXIT_UNANSWERED = 2
} ExitStatus;

typedef struct {
    Status status;
    double seconds;
    json_t *findings; /* as docs/results.md describes them */
    json_t *notes;
    json_t *samples; /* a benchmark's times in milliseconds; else NULL */
    char *reason;    /* of a skip, an error or a waiver */
    char *path;      /* the libclvet path that ran */
    char *output;    /* what the worker printed */
    char *digest;    /* of the buffers after the last step, if asked for; no part of a record */
} Outcome;

const char *status_name(Status status);
const char *kind_name(Kind kind);

/* Whether the status says that something is wrong, rather than unknown or fine. */
bool status_is_failure(Status status);

/* The exit status for a run with so many cases of each status. */
ExitStatus exit_status(const size_t totals[STATUS_COUNT]);

/* The exit status for two runs together: a finding outranks an open question. */
ExitStatus exit_status_merge(ExitStatus a, ExitStatus b);

/* A pass, until something is added. */
Outcome *outcome_new(void);
void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

/* Adds a finding and returns it, borrowed, for the caller to add a place or detail. */
json_t *outcome_add(Outcome *outcome, Kind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Says why the case is a STATUS_SKIP or a STATUS_ERROR, unless it is worse already. */
void outcome_stop(Outcome *outcome, Status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

void outcome_note(Outcome *outcome, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool outcome_has(const Outcome *outcome, Kind kind);

/* Adds the time, notes and new findings of `other`. A `condition`, unless NULL, says how that
 * attempt differed, and is added to what it found. */
void outcome_merge(Outcome *outcome, const Outcome *other, const char *condition);

/* Names the cause of a finding: equal for the same kind at the same source lines. */
char *finding_site(const json_t *finding);

/* To and from the members of a `case` record. Reading gives NULL for an unknown status. */
void outcome_to_json(const Outcome *outcome, json_t *record);
Outcome *outcome_from_json(const json_t *record);

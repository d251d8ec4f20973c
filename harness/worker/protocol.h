/* What the supervisor and a worker say to each other: one JSON object a line, on WORKER_FD.
 *
 *   request                              reply
 *   {"devices": setup_to_json()}         {"devices": [device_to_json(), ...]}
 *   {"open": setup_to_json(), "device"}  {}
 *   {"suite": suite_to_json()}           {}      it replaces the suite before it
 *   {"attempt": attempt_to_json(),       {"report": report_to_json(), "retire": BOOL,
 *    "covers": BOOL}                      "coverage": coverage_to_json(), if it covers}
 *   {"signatures": SOURCE, "options": }  {"kernels": {NAME: kernel_describe(), ...}}
 *   {"build": SOURCE, "options": }       {}      for the trials that follow
 *   {"trial": trial_to_json(), "kernel"} trial_report_to_json()
 *
 * Any reply can be {"error": TEXT} instead. Before it, a worker may send any number of
 * {"phase": PHASE, "doing": TEXT}, which for a run has "kernel" and "is_one_launch" too. Before it
 * runs a suite's program, it sends {"program": COMMAND, "identity": TEXT}, and waits until it gets
 * that line back. */
#pragma once

#include "engines/engine.h"
#include "engines/ids.h"
#include "support/records.h"

enum {
    WORKER_FD = 3
};

typedef enum {
    PHASE_HOST, /* making inputs or judging outputs */
    PHASE_BUILD,
    PHASE_RUN, /* only this counts against --timeout */
    PHASE_COUNT
} Phase;

/* One run of one case. */
typedef struct {
    const char *id;
    uint64_t seed;
    const char *options; /* added to every build; may be NULL */
    const char *source;  /* in place of the text that the plan's steps use; may be NULL */
    json_t *inputs;      /* as inputs_replace() takes them; may be NULL */
    json_t *pinned;    /* as plan_pin() takes them, and then the report has its own; may be NULL */
    uint64_t length;   /* unless 0, as plan_shorten() takes it */
    double timeout;    /* its plan's; only the supervisor reads it */
    double time_limit; /* that holds for it; workers_run() sets this */
    Shake shake;
    Variation variation; /* for an engine that varies */
    bool digest;         /* whether to hash the buffers, and to shake the reference's kernels too */
    bool poisoned;       /* whether a pinned case keeps its poison */
    bool stepwise;       /* whether to wait for each step before the next is announced */
    bool timed;          /* whether to run the steps many times, as a benchmark */
} Attempt;

/* What came of an attempt. */
typedef struct {
    Outcome outcome;
    bool judged;     /* every step ran to its end, and the checks saw the results */
    Spare spared;    /* the ids that some kernel kept, though the attempt was to shake them */
    bool unfit;      /* the case did not start, as it is past a limit of the device or engine */
    char *digest;    /* of the buffers after the last step, if asked for */
    json_t *outputs; /* of a pinned case */
    char *path;      /* the libclvet path that ran */
    char *macros; /* as in DeviceBuild, from an engine that rewrites kernels; it sets `width` too */
    GArray *samples; /* a benchmark's times (double) in milliseconds; else NULL */

    /* From an engine that varies: */
    unsigned width;        /* at which it ran */
    uint64_t widths;       /* at which it is due, if it heeds the width */
    bool is_not_for_width; /* its suite skips it, perhaps at this width only */
    Heeded heeded;

    /* The supervisor adds these: */
    uint64_t tried_widths;        /* if it heeds the width */
    unsigned tried_schedules;     /* a bit for each, if it heeds the schedule */
    Variation showed[KIND_COUNT]; /* the first finding of each kind */
    double seconds;
    char *output; /* what the worker printed */
} Report;

void report_clear(Report *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Report, report_clear)

/* Moves in what a further attempt adds, and clears that. `condition` is as for outcome_merge(). */
void report_merge(Report *report, Report *other, const char *condition);

json_t *setup_to_json(const EngineSetup *setup);
EngineSetup setup_from_json(const json_t *json);

/* The attempt's text and inputs stay in `json`. */
json_t *attempt_to_json(const Attempt *attempt);
Attempt attempt_from_json(const json_t *json);

/* Sets the members that a results record has too. */
void report_to_record(const Report *report, json_t *record);

json_t *report_to_json(const Report *report);
Report report_from_json(const json_t *json);

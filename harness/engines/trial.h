/* A trial is one launch that is run only to learn what it does: what it touches, which lines it
 * reaches, and what goes wrong. It has no suite and no checks, so `init` can afford hundreds. */
#pragma once

#include "core/executor.h"
#include "core/rules.h"
#include "data/type_names.h"
#include "support/json.h"

typedef enum {
    TRIAL_VALUE,
    TRIAL_BUFFER,
    TRIAL_IMAGE,
    TRIAL_LOCAL,
    TRIAL_SAMPLER,
} TrialArgumentKind;

typedef struct {
    TrialArgumentKind kind;
    const char *name;
    const Type *type;
    uint64_t scalars; /* in the value, or in an element or a pixel */
    cl_mem_object_type image;

    /* Of elements, or of pixels along each axis. Memory that the kernel overruns is made larger, up
     * to `most`, and the launch is run again. A buffer of 0 elements holds none of a wider type. */
    uint64_t count, most;

    const char *pattern; /* of the contents */
    int64_t from, to;    /* for the pattern `range`; `from` is also each scalar of a value */
} TrialArgument;

typedef struct {
    Range range;
    unsigned sub_group_size;
    uint64_t seed;
    uint64_t turn_limit; /* after which the launch counts as endless */
    bool is_exact;       /* memory grows no more than it must, which may take more runs */
    size_t count;
    TrialArgument *arguments;
} TrialLaunch;

typedef struct {
    Rule rule;         /* RULE_NONE for stores of one value, which are no fault */
    unsigned lines[2]; /* 0 where there is none */
    uint64_t times;
    bool stops;      /* the launch was given up there */
    bool is_local;   /* it is in local memory */
    bool two_stores; /* a race between stores */
    /* The length of an array that is overrun by just one element; else 0. */
    uint64_t missed_length;
} TrialFault;

/* A condition that was come to. */
typedef struct {
    unsigned line;
    unsigned place; /* tells it from others on that line */
    uint64_t taken; /* how often it was true */
} TrialBranch;

typedef struct {
    bool has_run;
    GArray *faults, *branches;
    GHashTable *hits;         /* how often each line ran, by its number in any file */
    unsigned loops, repeated; /* that took a turn, and that took a second */
    uint64_t work;            /* a measure of its time that is the same on every machine */
} TrialReport;

void trial_report_clear(TrialReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrialReport, trial_report_clear)

/* A report with nothing in it yet. */
TrialReport trial_report_new(void);

uint64_t trial_hits(const TrialReport *report, unsigned line);

json_t *trial_to_json(const TrialLaunch *trial);

/* Its texts stay in `json`, and the caller frees its arguments. */
TrialLaunch trial_from_json(const json_t *json);

/* These two also carry the counts of the trial's arguments, as they have grown. */
json_t *trial_report_to_json(const TrialReport *report, const TrialLaunch *trial);
TrialReport trial_report_from_json(const json_t *json, TrialLaunch *trial);

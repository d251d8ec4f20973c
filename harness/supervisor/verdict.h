/* All the attempts that one case gets, and the one verdict that they add up to. */
#pragma once

#include "supervisor/selection.h"
#include "supervisor/workers.h"

typedef struct {
    uint64_t seed;
    unsigned repeat;
    bool audit;
    bool small_limits; /* with `audit`: again under small limits, if they could change the case */
    bool shake;
    const char *options; /* added to every build; may be NULL */
    const char *source;  /* as in Attempt */
    json_t *inputs;      /* likewise */
    Shake order;         /* of the ids in a run that is not shaken further */
} CaseOptions;

Outcome *examine(Workers *workers, const CaseOptions *how, const Case *subject);

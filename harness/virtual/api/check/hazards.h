/* Finds races between commands. Of two that are unordered, the first to run leaves its trace with
 * the other, which compares that with its own. */
#pragma once

#include "api/command.h"

/* Which command it was, and what it touched. */
typedef struct {
    Origin origin;
    uint64_t number; /* in the order of the enqueues */
    Footprint footprint;
    size_t holds;
} Trace;

Trace *trace_of_call(void);
void trace_let_go(Trace *trace);

/* Whether two commands could race, if nothing orders them. */
bool may_race(const Claims *a, const Claims *b);

/* Reports it if they have raced, and says so. `claims` are those of the later one to run. */
bool check_for_race(const Trace *earlier, const Trace *later, const Claims *claims);

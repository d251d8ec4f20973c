/* The part of a repro.c that is clvet's own code: whole files of core/ and runner/. */
#pragma once

#include "plan/plan.h"

/* Appends the runner, and the judges of the plan's checks. `extra` names a further file of
 * runner/, and may be NULL. */
void runner_source_append(GString *text, const Plan *plan, const char *extra);

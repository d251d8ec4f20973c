/* The part of a repro.c that is clvet's own code: whole files of core/ and runner/. */
#pragma once

#include "plan/plan.h"

/* Appends the runner, and the judges of the plan's checks. */
void runner_source_append(GString *text, const Plan *plan, bool under_oclgrind);

/* A worker's libclvet sessions: one for each way of building, kept from case to case. */
#pragma once

#include "worker/runtime.h"

#include <clvet/clvet.h>

typedef struct Sessions Sessions;

void sessions_free(Sessions *sessions);

/* The session for this attempt, which the runtime owns; or NULL after making the outcome say why.
 * Unless the attempt is timed or audited, its scratch memory starts poisoned and has guard zones.
 */
clvet_session *sessions_get(Runtime *runtime, const Attempt *attempt, Outcome *outcome);

/* Waits for the work that uses guarded scratch memory, and releases that memory. Adds a finding if
 * a guard zone has changed; returns false if they could not be read. */
bool sessions_check_scratch(Runtime *runtime, Outcome *outcome);

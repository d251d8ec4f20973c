/* Puts into words what the virtual GPU has found in the host's code. */
#pragma once

#include "check/call_sites.h"

/* Whether it is only a note, which then needs no call sites. */
bool host_record_is_note(const LogHost *record);

/* Adds a finding, a note or a gap. */
void host_finding_add(const LogHost *record, const CallSites *sites, Outcome *outcome);

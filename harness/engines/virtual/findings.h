/* Puts into words what the virtual GPU has found. */
#pragma once

#include "core/outcome.h"
#include "source/files.h"
#include "virtual/extension.h"

/* Adds a finding, a note or a gap, unless the outcome has it already. `files` has the text of the
 * lines, and may be NULL. */
void virtual_finding_add(const VirtualFinding *found, const Files *files, Outcome *outcome);

/* RULE_NONE for what is no fault. */
Rule virtual_finding_rule(const VirtualFinding *found);

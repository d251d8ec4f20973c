/* What becomes of the cases of one suite that a simulator does not take. A suite may keep cases
 * from it, but nothing else may drop one silently, and every kernel must be audited in some case.
 */
#pragma once

#include "plan/plan.h"

typedef struct SimulatorChoice SimulatorChoice;

SimulatorChoice *simulator_choice_new(void);
void simulator_choice_free(SimulatorChoice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimulatorChoice, simulator_choice_free)

/* Notes the kernels of a case that gets a verdict. */
void simulator_choice_take(SimulatorChoice *choice, const Plan *plan);

/* Why a case that is not `audited` must count as unchecked; NULL if its suite chose that. */
const char *simulator_choice_obstacle(const Plan *plan);

/* Notes a case that its suite keeps from the simulator. */
void simulator_choice_leave(SimulatorChoice *choice, const Plan *plan);

/* For a group of which no case is taken. One with an `audit` key of its own has asked for that. */
void simulator_choice_warn_of_group(const Group *group);

/* The next of those cases with a kernel that no taken case launches; NULL if there is none. */
const char *simulator_choice_next_missed(SimulatorChoice *choice, const Group **group);

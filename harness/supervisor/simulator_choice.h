/* What becomes of the cases of one suite that a simulator does not take. A suite may keep cases
 * from it, but nothing else may drop one silently, and every kernel must be audited in some case.
 */
#pragma once

#include "engines/engine.h"
#include "plan/plan.h"
#include "support/json.h"

/* Start with it zeroed. Both objects go by kernels. */
typedef struct {
    json_t *taken;
    json_t *left; /* the id of the first case that was left with each */
} SimulatorChoice;

void simulator_choice_clear(SimulatorChoice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SimulatorChoice, simulator_choice_clear)

/* Notes the kernels of a case that gets a verdict. */
void simulator_choice_take(SimulatorChoice *choice, const Plan *plan);

/* Why a case that is not `audited` must count as unchecked; NULL if its suite chose that. */
const char *simulator_choice_obstacle(const Plan *plan);

/* Notes a case that its suite keeps from the simulator. */
void simulator_choice_leave(SimulatorChoice *choice, const Plan *plan);

/* For a group of which no case is taken. One with an `audit` key of its own has asked for that. */
void simulator_choice_warn_of_group(const Group *group, const Engine *engine);

/* The id of the next such case with a kernel that no taken case launches; NULL if there is none.
 */
char *simulator_choice_next_missed(SimulatorChoice *choice);

/* What the files share that take a case from single attempts to a verdict. Each uses only those
 * that are listed before it, and verdict.c uses them all. */
#pragma once

#include "supervisor/verdict.h"

typedef struct {
    Workers *workers;
    const CaseOptions *how;
    const Case *subject;
    Attempt attempt;
    bool flaky;
} CaseRun;

/* ---- attempts.c ---- */

/* Leaves `ending->receipt` DIED only for a crash that the caller must account for. */
Report try_once(const CaseRun *run, const EngineSetup *setup, const Attempt *attempt,
                Ending *ending);

/* Confirms a crash in a new worker, if other cases came before it or its launch is not known. */
Report run_attempt(CaseRun *run, const EngineSetup *setup, Shake shake, bool digest);

/* ---- engine_flaws.c ---- */

/* An attempt, and the further ones that make up for what the engine is known to get wrong. */
Report run_around_flaws(CaseRun *run, EngineSetup setup);

/* ---- setups.c ---- */

/* All the attempts under one setup: at each width and schedule, or with a referee for doubts. */
Report run_setup(CaseRun *run, EngineSetup setup);

/* Runs the case in one of those two ways, with `attempt` in place of its own. */
Report run_instead(CaseRun *run, Attempt attempt, Report (*way)(CaseRun *, EngineSetup),
                   EngineSetup setup);

/* The waiver of the first finding, if each finding has one. */
const Waiver *find_waiver(const CaseRun *run, const Outcome *outcome);

/* Whether further attempts are of use. A waived finding must not keep them from finding others. */
bool may_go_on(const CaseRun *run, const Report *report);

/* ---- other_engines.c ---- */

/* For --engine all. What any engine finds counts. Where a case is beyond one of them, the others
 * answer alone. */
void add_other_engines(CaseRun *run, Report *report);

/* Has other implementations confirm a simulator's build error, or a case that is too large for it.
 */
void confirm_refusal(const CaseRun *run, Report *report);

/* Says which kernels went unchecked, and what would check them. */
void point_to_other_engine(const CaseRun *run, Report *report);

/* Looks for a case that kills a mutant, and learns which cases do. Safe from several threads. */
#pragma once

#include "mutation/mutants.h"
#include "supervisor/verdict.h"

typedef struct Hunt Hunt;

/* The engine of `how` runs every case. `auditor`, which may be NULL or that same engine, then takes
 * those that are marked for audit. `timeout` is as in WorkerSettings; 0 derives one from each
 * case's time with the sound kernel. */
Hunt *hunt_new(const Mutants *mutants, const CaseOptions *how, const Engine *auditor,
               double timeout);
void hunt_free(Hunt *hunt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hunt, hunt_free)

/* A case that did not pass. */
typedef struct {
    const Case *subject;
    Verdict verdict; /* for the caller to clear */
} Catch;

/* Runs the next case, of those not yet taken, with the unchanged kernel. Returns false when there
 * is none left. Sets `*trouble` if the case neither passed nor was skipped. */
bool hunt_try_original(Hunt *hunt, Workers *workers, Catch *trouble);

/* How many of those runs there are, and how many have passed so far. */
size_t hunt_tests(const Hunt *hunt);
size_t hunt_passes(Hunt *hunt);

/* How many of them were beyond a simulator that had no device to fall back on. */
size_t hunt_beyond(const Hunt *hunt);

typedef enum {
    MUTANT_KILLED,
    MUTANT_SURVIVED,
    MUTANT_INVALID
} Fate;

/* Sets `*kill` for MUTANT_KILLED. */
Fate hunt_mutant(Hunt *hunt, Workers *workers, const Mutant *mutant, Catch *kill);

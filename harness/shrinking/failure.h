/* Finds a way in which a case fails: on the device, there with its ids shaken, or in an audit.
 */
#pragma once

#include "shrinking/specimen.h"
#include "supervisor/triage.h"

/* What the command line asks for. */
typedef struct {
    const Case *subject;
    CaseOptions
        how; /* an engine that audits passes over the plain run, and its `shake` adds ways to try */
    WorkerSettings settings;
    const char *device; /* as for devices_choose() */
    const Engine *auditor;
} FailureQuery;

typedef struct {
    CaseOptions how; /* one run, whose `options` include the case's compiler's */
    WorkerSettings settings;
    DeviceInfo *device;
    Workers *workers;
    Specimen *original;
    Kind kind; /* of its findings, the likeliest cause of the others */
} Failure;

/* Fails if the case does not, saying what came of each way. */
Failure *failure_find(const FailureQuery *query, GError **error);
void failure_free(Failure *failure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Failure, failure_free)

/* How a reproducer can show it. */
ReplayKind failure_replay(const Failure *failure);

/* For a failure that one of clvet's own engines has found: the same specimen failing under
 * Oclgrind, or without an audit, so that a reproducer needs nothing of clvet's. Otherwise NULL. */
Failure *failure_without_clvet(const FailureQuery *query, const Failure *failure,
                               const Specimen *specimen);

/* Runs a specimen in the way that showed the failure, and sets its outcome. */
void failure_run(const Failure *failure, Workers *workers, Specimen *specimen);

/* The same on the virtual GPU, with the device's limits. */
Verdict failure_simulate(const Failure *failure, Workers *workers, const Specimen *specimen,
                         Shake shake);
/* Of a specimen that has run. `devices` and `pin` are as for triage_new(). */
Triage *failure_triage(const Failure *failure, const GPtrArray *devices, const Specimen *specimen,
                       bool pin);
/* Whether a specimen that has run failed with the same kind of finding. */
bool failure_shows(const Failure *failure, const Specimen *specimen);

/* So many seconds, and more for a costly specimen, but no more than --timeout. */
double failure_timeout(const Failure *failure, const Specimen *specimen, double seconds);

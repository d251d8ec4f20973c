/* One thread's workers, one for each setup of an engine. They are started as needed and timed. Any
 * that crash, hang or may have been damaged are replaced, so that a fault costs one case. */
#pragma once

#include "suite/suite.h"
#include "supervisor/process.h"
#include "support/limits.h"
#include "worker/protocol.h"

typedef struct {
    size_t device;      /* its index, for engines that have none of their own */
    double timeout;     /* in seconds; 0 for one that grows with the case's cost */
    Coverage *coverage; /* gets what each attempt has run, unless NULL */
} WorkerSettings;

typedef struct Workers Workers;

/* Only the thread that first uses them may go on using them. */
Workers *workers_new(const WorkerSettings *settings);
void workers_free(Workers *workers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workers, workers_free)

void workers_set_timeout(Workers *workers, double seconds);
void workers_set_coverage(Workers *workers, Coverage *coverage);

/* The same thread's workers for another device, which live as long as these. */
Workers *workers_for_device(Workers *workers, size_t device);

/* The worker with this setup, with its device open. */
Process *workers_get(Workers *workers, const EngineSetup *setup, GError **error);

/* Ends that worker, so that the next attempt gets a new one. */
void workers_retire(Workers *workers, const EngineSetup *setup);

/* How an attempt ended. */
typedef struct {
    Receipt receipt;
    int signal;                       /* that killed the worker, or 0 */
    Phase phase;                      /* in which it fell silent */
    double spent[PHASE_COUNT];        /* seconds */
    char doing[256];                  /* in the worker's last words */
    char kernel[256];                 /* what it was running then, if anything */
    bool is_one_launch;               /* that is known to the very launch */
    char complaints[KEPT_OUTPUT + 1]; /* what it wrote to stderr, where no kernel prints */
    char how[512];                    /* unless it replied: "was killed by signal 11 while ..." */
    char previous[MAX_ID_BYTES + 1];  /* the case before it in that worker, if any */
} Ending;

/* Runs one attempt. `cost` is its plan's. The suite must not change while any worker uses it. */
Report workers_run(Workers *workers, const EngineSetup *setup, const Suite *suite,
                   const Attempt *attempt, uint64_t cost, Ending *ending);

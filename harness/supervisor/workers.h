/* One thread's workers. They are started as needed and timed. Any that crash,
 * hang or may have been damaged are replaced, so that a fault costs one case. */
#pragma once

#include "core/outcome.h"
#include "suite/suite.h"
#include "supervisor/flavour.h"
#include "worker/protocol.h"

typedef struct {
    size_t device;  /* the index for FLAVOUR_NATIVE */
    Limits limits;  /* for the other flavours */
    double timeout; /* in seconds; 0 for one that grows with the case's cost */
} WorkerSettings;

typedef struct Workers Workers;

/* Only the thread that first uses them may go on using them. */
Workers *workers_new(const WorkerSettings *settings);
void workers_free(Workers *workers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workers, workers_free)

void workers_set_timeout(Workers *workers, double seconds);

/* The worker of this flavour, with its device open. */
Process *workers_get(Workers *workers, Flavour flavour, GError **error);

/* Runs one attempt. `cost` is its plan's. A crash in a worker that had run other cases is tried
 * again in a new one. The suite must not change while any worker uses it. */
Outcome *workers_run(Workers *workers, Flavour flavour, const Suite *suite, const Attempt *attempt,
                     uint64_t cost);

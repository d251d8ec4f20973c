/* Sorts a run's failures by cause, and shrinks one of each. */
#pragma once

#include "supervisor/runner.h"

/* What `clvet qualify` was asked to do. */
typedef struct {
    Query query;
    CaseOptions how;
    WorkerSettings worker_settings;
    const char *device;            /* as for devices_choose() */
    const char *command;           /* for reproducers to name */
    const char *out;               /* where each cause gets a reproducer; may be NULL */
    double seconds, total_seconds; /* for shrinking each failure, and all together */
} Qualification;

typedef struct Causes Causes;

Causes *causes_new(const Qualification *asked);
void causes_free(Causes *causes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Causes, causes_free)

FollowUp causes_follow_up(Causes *causes);

/* Where the reproducer belongs for the case `id`, which failed from this cause. */
char *causes_folder(const Causes *causes, const char *device, const char *driver, const char *id,
                    const char *cause);

/* Whether the caller is to write that reproducer: it is not there, and nobody has tried yet. */
bool causes_claim(Causes *causes, const char *folder);

/* Shrinks the failure, and writes its reproducer. */
bool causes_write(Causes *causes, const CaseOptions *how, const Case *subject, const char *folder,
                  GError **error);

/* Gives each cause in a results file its reproducer, where a kill or a full disk left it none, and
 * makes each record name it. Warns of what it cannot do. */
void mend_reproducers(Causes *causes, const Qualification *asked, const char *path);

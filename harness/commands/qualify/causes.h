/* Sorts a run's failures by cause, and shrinks one of each. */
#pragma once

#include "commands/options.h"
#include "supervisor/runner.h"

typedef struct Causes Causes;

/* Each failure may be shrunk for `seconds`, and all together for `total_seconds`. With
 * `options->out`, each cause gets a reproducer there, which names `command`. */
Causes *causes_new(const Options *options, const char *command, double seconds,
                   double total_seconds);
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

/* The cases that a command line means. Each is planned once here, so that a mistake in a suite is
 * found before anything runs. */
#pragma once

#include "engines/engine.h"
#include "plan/plan.h"
#include "supervisor/compilers.h"
#include "supervisor/shard.h"

typedef struct {
    const Group *group;
    const char *id;
    const char *plain_id;     /* without `compiler=`: what is planned and seeded */
    const Compiler *compiler; /* NULL for the default */
    const char *source;       /* as in its plan's script */
    const char *options;      /* likewise */
    const char *kernels;      /* the names of those that it launches; may be NULL */
    const char *left_out;     /* why the simulator is not given it, though it should be; or NULL */
    uint64_t cost, bytes;
    double timeout;
    bool audited, reads_limits, has_lock_step, has_images;
} Case;

/* Lists end with NULL, and may be NULL. */
typedef struct {
    char **suites; /* names or paths; none means every built-in suite */
    char **sources;
    char **properties;
    char **globs;
    const char *options; /* for every build; may be NULL */
    Tier tier;
    uint64_t programs; /* how many a group generates; 0 for as many as its tier has */
    bool sweep;
    const Engine *engine; /* that is to take the cases, unless NULL; see simulator_choice.h */
    bool need_check;      /* refuse a case that checks nothing */
} Query;

typedef struct {
    GPtrArray *suites;
    GPtrArray *cases;
    size_t unaudited; /* cases that matched, but that their suites keep from a simulator */
    Arena arena;
} Selection;

/* A case for a plan that no selection has. It points into the plan. */
Case case_of_plan(const Plan *plan);

/* Fails if nothing is selected. */
Selection *selection_make(const Query *query, GError **error);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* Whether it has a suite that is meant to test drivers. */
bool selection_is_for_drivers(const Selection *selection);

/* The files of all its suites, mapped to their SHA-256. */
json_t *selection_digests(const Selection *selection, GError **error);

/* The cases that fall to `shard`, of those whose compiler `device` offers; fails if there are none.
 * Describes them in the `run` record. `device` and `run` may be NULL. */
GPtrArray *selection_shard(const Selection *selection, const DeviceInfo *device, Shard shard,
                           json_t *run, GError **error);

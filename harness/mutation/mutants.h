/* The mutants of a selection of cases. */
#pragma once

#include "mutation/edits.h"
#include "supervisor/verdict.h"

/* One way of building a source, and the cases that use it. */
typedef struct {
    const char *source, *options;
    GPtrArray *cases;
    GPtrArray *kernels; /* the names that they launch */
} Build;

typedef struct {
    const char *id; /* "OWNER: CHANGE", which outlives edits to other lines */
    Edit edit;
    const char *source;
    const char *change; /* the line, as `a «old → new» b` */
    const char *before, *after;
    GPtrArray *builds; /* in which it is live code; those with most cases first */
} Mutant;

typedef struct {
    GPtrArray *builds;
    GPtrArray *mutants; /* in the order of the source */
    Arena arena;
} Mutants;

/* `how` has the engine, and the options that are added to every build. The device's compiler says
 * which branches are live. If there is no device, or it does not take a build's options, clang
 * does. */
Mutants *mutants_find(const Selection *selection, const CaseOptions *how, const DeviceInfo *device,
                      GError **error);
void mutants_free(Mutants *mutants);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mutants, mutants_free)

/* The program's text with the fault in it. Every line keeps its number. */
char *mutant_source(const Mutant *mutant);

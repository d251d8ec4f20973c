/* The way from a failing case to a reproducer: finding the failure, triage, shrinking, writing. */
#pragma once

#include "reproducer/trial.h"
#include "shrinking/search.h"

typedef struct {
    FailureQuery query;
    Failure *failure;
    GPtrArray *devices;
    Triage *triage; /* of the smallest failure so far */
    Search *search; /* once it has been shrunk */
    bool finished;  /* shrinking ended before its time did */
} Reproduction;

/* Fails, with the reason, for a plan that no reproducer can run or judge. */
bool reproducer_supports(const Plan *plan, GError **error);

/* Whether the folder has the files that every reproducer has. They may have been edited. */
bool reproducer_is_whole(const char *path);

/* Fails if the case does not. */
Reproduction *reproduction_new(const FailureQuery *query, GError **error);
void reproduction_free(Reproduction *reproduction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reproduction, reproduction_free)

/* `witness` is as for search_new(). For a driver's fault, the program shrinks as well as the data.
 */
void reproduction_shrink(Reproduction *reproduction, const Suite *witness, double seconds);
/* `command` is the one that the description names. The folder is kept whatever `trial` says. */
bool reproduction_write(const Reproduction *reproduction, const char *path, const char *command,
                        Trial *trial, GError **error);

/* Tells from the unchanged kernel's coverage which cases can see a mutant. A case that never comes
 * to the changed statement runs just as it did before. */
#pragma once

#include "mutation/mutants.h"
#include "support/coverage.h"

/* Each of these is a set of lines, spelt FILE:LINE. */
GHashTable *lines_new(void);

/* Adds to `ran` the lines that have run, and to `counted` all that the coverage has a count for. */
void lines_add(const Coverage *coverage, GHashTable *ran, GHashTable *counted);

/* The lines of the statement that a mutant changes. NULL if it may act without running them, as it
 * may in a macro or in a label. */
GStrv mutant_lines(const Mutant *mutant);

bool lines_have_any(GHashTable *lines, char *const *wanted);

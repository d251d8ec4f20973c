/* Which branch of an #if is live depends on the compiler's own macros, so the compiler is asked. */
#pragma once

#include <glib.h>

/* A program of the source's macros and conditions alone, with an empty kernel in each branch. NULL
 * if the source has no condition. */
char *branches_probe(const char *source);

/* The source with blanks in place of its conditions and dead branches, so that all else keeps its
 * place. `kept` is any text with the names of the kernels that a compiler found in the probe. */
char *branches_settle(const char *source, const char *kept);

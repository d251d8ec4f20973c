/* The one rule by which findings are grouped. Reports read it from the results. */
#pragma once

#include "core/outcome.h"

/* A compiler may name a file, and give 0 for its line. */
bool finding_has_line(const Finding *finding);

/* Text that findings share if they have one cause. Where lines are known, that is the kind and the
 * lines, in either order. Else it is the rule, with the facts that do not follow a case's sizes. */
char *finding_cause(const Finding *finding);

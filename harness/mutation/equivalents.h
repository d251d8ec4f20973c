/* Lists of mutants that behave as the original does, each with the reason. */
#pragma once

#include "suite/suite.h"

/* Maps mutant ids to reasons. Reads `path`, or if that is NULL the list that goes with a built-in
 * suite's own source; with neither it is empty. The file joins the suite's. */
json_t *equivalents_read(const char *path, Suite *suite, GError **error);

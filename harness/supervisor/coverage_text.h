/* Coverage for people, and for other tools. */
#pragma once

#include "support/coverage.h"

/* One line on what never ran, with the first places. NULL if nothing has been counted. */
char *coverage_summary(const Coverage *coverage);

/* Fails unless `path` can be written, and is either new, empty or in lcov's format already. */
bool lcov_check_path(const char *path, GError **error);

/* Writes the lines and branches as a tracefile of lcov's. */
bool lcov_write(const Coverage *coverage, const char *path, GError **error);

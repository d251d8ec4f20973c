/* The suites that a command line means, and which of their groups apply to --source. */
#pragma once

#include "suite/suite.h"

/* With no `names`, opens every built-in suite, or with `sources` those that launch a kernel named
 * in them. Fails for a property that none of the suites has. Each list may be NULL. */
GPtrArray *suites_open(char **names, char **sources, char **properties, GError **error);

/* A suite's own source gets every group. Another gets the base cases, and those whose properties
 * are all required. */
bool group_applies(const Group *group, char **properties);

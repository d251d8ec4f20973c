/* Turns a compiler's log into a finding. */
#pragma once

#include "core/outcome.h"
#include "source/files.h"

/* The message is the log's first error, or `fallback` if none has a place. `files` may be NULL. */
void build_log_report(const char *log, const char *fallback, const Files *files, Outcome *outcome);

/* The line of the log that says that the program needs more local or constant memory than the
 * device has, for the caller to free. NULL if there is none, or if `log` is NULL. */
char *build_log_exceeded_limit(const char *log);

/* Oclgrind's compiler ignores #line in its messages. Returns `log` with the places that those
 * directives in `source` give. */
char *build_log_follow_lines(const char *log, const char *source);

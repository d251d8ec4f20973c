/* Reads Oclgrind's log. Oclgrind exits 0 whatever it finds, so this is all the evidence there is,
 * and a message that is not understood is an error. */
#pragma once

#include "core/outcome.h"
#include "source/files.h"

typedef struct {
    size_t messages;
    bool aborted; /* Oclgrind abandoned a kernel */
} LogSummary;

/* Adds a finding for each distinct site, causes first. `files`, which may be NULL, has the source
 * lines: those that Oclgrind quotes are wrong after a #line. */
LogSummary log_read(const char *log, const Files *files, Outcome *outcome);

/* Every message that Oclgrind 21.10 can log, by how its first line starts. */
#pragma once

#include "core/outcome.h"

typedef struct {
    const char *start;
    Rule rule;          /* RULE_NONE if it is harmless */
    const char *advice; /* may be NULL */
} OclgrindMessage;

/* NULL for a line that is about Oclgrind itself, such as its fatal error, or that is unknown. */
const OclgrindMessage *oclgrind_message_find(const char *line);

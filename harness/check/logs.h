/* Reads the logs that the processes of an application have left in a folder. */
#pragma once

#include "virtual/log.h"

#include <glib.h>

typedef struct {
    GPtrArray *files;
    GPtrArray *records[LOG_COVERAGE + 1]; /* by type, with each process's in their order */
    bool is_damaged;
} Logs;

/* Gives processes that outlive the command some seconds to end. */
Logs *logs_read(const char *folder);
void logs_free(Logs *logs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Logs, logs_free)

bool logs_are_growing(const Logs *logs);

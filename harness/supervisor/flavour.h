/* The ways in which a worker can be started: plainly, or inside Oclgrind with certain settings. */
#pragma once

#include "supervisor/process.h"

typedef enum {
    FLAVOUR_NATIVE = 0,
    FLAVOUR_AUDIT = 1,
    FLAVOUR_SMALL = 2,   /* with FLAVOUR_AUDIT: under the small limits */
    FLAVOUR_LENIENT = 4, /* with FLAVOUR_AUDIT: stores of equal values do not race */
    FLAVOUR_COUNT = 8,
} Flavour;

/* What Oclgrind's device offers; 0 leaves a limit at its default. */
typedef struct {
    uint64_t group_size, local_memory;
} Limits;

enum {
    SMALL_GROUP_SIZE = 32,
    SMALL_LOCAL_MEMORY = 4096
};

Process *flavour_start(Flavour flavour, Limits limits, GError **error);

/* Sends a request that runs no kernel, and returns the reply. Fails if the worker does. */
json_t *worker_ask(Process *process, const json_t *request, const char *doing, GError **error);

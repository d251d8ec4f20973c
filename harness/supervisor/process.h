/* A worker process, as the supervisor handles it. A worker dies with the thread that started it,
 * however that ends. */
#pragma once

#include "support/json.h"

#include <stdbool.h>

typedef struct Process Process;

typedef enum {
    RECEIVED,
    DIED,
    TIMED_OUT
} Receipt;

/* Starts this program as a worker, behind the command `wrapper` if that is not NULL. */
Process *process_start(char *const *wrapper, char **environment, GError **error);

/* Kills it, with all that it has started. */
void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

/* A worker that has died shows as such in the next process_receive(). */
void process_send(Process *process, const json_t *message);

/* Waits up to `seconds` for the next message. */
Receipt process_receive(Process *process, double seconds, json_t **message);

/* After DIED, how: "was killed by SIGSEGV (Segmentation fault)". */
char *process_describe_end(Process *process);

/* The end of what it printed since this was last called, or NULL if nothing. */
char *process_take_output(Process *process);

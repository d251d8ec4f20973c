/* A worker process, as the supervisor handles it. A worker dies with the thread that started it,
 * however that ends. */
#pragma once

#include "engines/engine.h"

#include <stdbool.h>

typedef struct Process Process;

enum {
    KEPT_OUTPUT = 4096
};

typedef enum {
    RECEIVED,
    DIED,
    TIMED_OUT
} Receipt;

/* Starts this program as a worker, in the way that the engine needs. */
Process *process_start(const EngineSetup *setup, GError **error);

/* Kills it, with all that it has started. */
void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

/* A worker that has died shows as such in the next process_receive(). */
void process_send(Process *process, const json_t *message);

/* Waits up to `seconds` for the next message. */
Receipt process_receive(Process *process, double seconds, json_t **message);

/* Sends a request that runs no case, and returns the reply. Fails if the worker does. */
json_t *process_ask(Process *process, const json_t *request, const char *doing, GError **error);

/* After DIED, the signal that killed it, or 0. */
int process_signal(Process *process);

/* After DIED, how: "was killed by SIGSEGV (Segmentation fault)". */
char *process_describe_end(Process *process);

/* The end of what it printed since this was last called, or NULL if nothing. */
char *process_take_output(Process *process);

/* The part of that which went to stderr, without taking it. */
const char *process_complaints(Process *process);

/* Runs the user's command with the layer in it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char **command;
    const char *folder; /* for the layer to write to */
    const char *posing; /* gpu, cpu or NULL */
    char **kernels;     /* globs; may be NULL */
    uint64_t launches, bytes;
    bool refuses_binaries;
} Application;

/* Fails if it cannot be started. Sets `*ending` unless it exits with 0. */
bool application_run(const Application *application, char **ending, GError **error);

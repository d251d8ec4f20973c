/* Runs the user's application, with the terminal and the streams as its own. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Fails if it cannot be started. Sets `*ending` unless it exits with 0. Ctrl-C and SIGTERM end the
 * application, and not this process. */
bool foreground_run(char **command, char **environment, char **ending, GError **error);

/* Runs the clang program on OpenCL C. */
#pragma once

#include <glib.h>

/* Gives clang `source` with `arguments`, which end with NULL, and with those of a kernel's build
 * `options` that decide what the source means. Returns what clang writes, or NULL with its messages
 * in `error`. */
char *clang_run(const char *source, const char *options, const char *const *arguments,
                GError **error);

/* The words of build options, split as a shell would split them. */
GStrv options_split(const char *options);

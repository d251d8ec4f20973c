/* Runs the clang program on OpenCL C. */
#pragma once

#include "source/build_options.h"

/* Gives clang `source`, with the words of `action` and then `arguments`, which end with NULL.
 * Returns what clang writes, or NULL with its messages in `error`. */
char *clang_run(const char *source, const char *action, const char *const *arguments,
                GError **error);

/* The same, but what clang writes is returned even if it fails. Then `*errors` gets its messages.
 */
char *clang_run_anyway(const char *source, const char *action, const char *const *arguments,
                       char **errors, GError **error);

/* Those of a kernel's acceptable build options that decide what its source means. */
GStrv options_for_clang(const char *options);

/* Writes the suite that `clvet init` gives: a group for each kernel, with its guesses marked. */
#pragma once

#include <glib.h>

/* Paths are as the suite shall spell them. Every text is valid UTF-8. */
typedef struct {
    const char *source;
    char **include_paths; /* ends with NULL */
    const char *options;
} Heading;

/* `source` is the file's text, and `offered` are a device's extensions or NULL. Fails if no kernel
 * can be launched from a suite. */
char *starter_write(const Heading *heading, const char *source, const char *offered,
                    GError **error);

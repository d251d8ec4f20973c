/* Writes the suite that `clvet init` gives: a group for each kernel, with its guesses marked. */
#pragma once

#include "starter/probe.h"

/* Paths are as the suite shall spell them. Every text is valid UTF-8. */
typedef struct {
    const char *source;
    char **include_paths; /* ends with NULL */
    const char *options;
} Heading;

/* `source` is the text that the probe built. Fails if no kernel can be launched from a suite. */
char *starter_write(const Heading *heading, Probe *probe, const char *source, GError **error);

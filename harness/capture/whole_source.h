/* Puts into the source of a recorded program each header that it includes. */
#pragma once

#include "support/json.h"

/* `part` is as the layer describes one that was built or compiled, and `folder` has the layer's
 * contents. Headers are read from the disk as they are now. NULL if the source is missing, or is
 * past the limits of a suite. */
char *whole_source(const char *folder, const json_t *part);

/* The hidden command that the layer runs during a build. Returns its exit status. */
int whole_source_main(const char *description);

/* The build options for a whole source: those that name no file or folder. */
char *options_without_paths(const char *options);

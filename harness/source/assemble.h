/* Turns kernel files into the one text that a driver gets.
 *
 * Includes are put in here rather than by the driver. Drivers disagree about -I paths with spaces,
 * cache programs without looking at their headers, and cannot read embedded files. #line keeps
 * every message pointing at the user's file. */
#pragma once

#include "source/files.h"

/* The text of `paths` in order. Both lists end with NULL. `<clvet/NAME>`, as a path or in an
 * include, is the embedded kernels/include/clvet/NAME. An include that is found nowhere is left to
 * the compiler. */
char *source_assemble(Files *files, const char *const *paths, const char *const *include_paths,
                      Origin origin, GError **error);

/* `text` with its comments turned into spaces, line for line. */
char *source_without_comments(const char *text);

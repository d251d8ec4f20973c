/* The build options that clvet passes on to a compiler.
 *
 * Oclgrind and some drivers hand what they do not know to clang, which has options that write files
 * and load code. So only OpenCL's options and drivers' own are let through, and of those none that
 * writes a file. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether `options`, which may be NULL, are safe however a compiler splits them into words. If not,
 * `error` names the first that is not. Acceptable texts stay safe when joined with a space. */
bool build_options_check(const char *options, GError **error);

/* How many of `words` make up the option that they start with: 1, 2 with a separate value, or 0 if
 * it is not acceptable. `words` are from options_split(). */
size_t build_option_length(char *const *words);

/* The words of build options, split as a shell would split them. */
GStrv options_split(const char *options);

/* Errors that keep clvet from answering: bad usage, a mistake in a file, a failed system call. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets `*error` unless it is set already, since the first cause is the one to fix. Returns false,
 * so that a caller can write `return fail(...)`. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints "clvet: warning: ..." on stderr. */
void warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Turns each byte of a control character or of invalid UTF-8 into '?', so that text from kernels,
 * suites and drivers cannot steer a terminal. Line feeds and tabs stay. Returns `text`. */
char *make_printable(char *text);

/* The end of a message about the unknown `name`: the nearest of `valid` (const char *), or a list
 * of them if none is near. The caller frees it. */
char *suggest(const char *name, const GPtrArray *valid);

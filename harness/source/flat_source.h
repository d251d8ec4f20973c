/* A program's text as one file to read and edit, without the #line marks of source_assemble(). */
#pragma once

#include <stdint.h>

char *flat_source(const char *source);

/* The line of that file which was `line` of `path`; 0 if there is none. */
int64_t flat_source_line(const char *source, const char *path, int64_t line);

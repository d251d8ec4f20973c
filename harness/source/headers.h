/* Where a compiler looks for headers, and which ones it reads beyond those that source_assemble()
 * has put in. */
#pragma once

#include "source/files.h"

/* The folders that build options name, and then the working folder. */
GStrv headers_folders(const char *options);

/* Whether the source still has an #include, such as one that a macro names. */
bool headers_are_left(const char *source);

/* Reads those headers into `files`, and returns their paths. */
GStrv headers_read(Files *files, const char *source, const char *options);

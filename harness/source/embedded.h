/* The tables and kernels that are built into the program, by their paths in the source tree. */
#pragma once

#include <stddef.h>

typedef struct embedded_file {
    const char *name; /* NULL after the last file */
    const char *text;
    size_t size;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[];

/* The driver gets a program as text. This finds the user's files that the text came from. */
#pragma once

#include <glib.h>

typedef struct {
    char *path, *text;
} NearbyFile;

/* The files that the command line names, and the kernel files under the working directory. */
GPtrArray *nearby_files_read(char **command);

/* Lines `first` to `last` of a text are those of a file from `first_in_file` on. */
typedef struct {
    const NearbyFile *file;
    unsigned first, last, first_in_file;
} Passage;

/* A Passage for each file that the text has whole, and for each that has the whole text. */
GArray *nearby_files_match(const GPtrArray *files, const char *text);

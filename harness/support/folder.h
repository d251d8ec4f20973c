/* The folder that a reproducer goes into. No file in it is ever replaced, and unless all could be
 * written, none stays. A new folder appears whole or not at all, even if clvet is killed. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct Folder Folder;

/* Fails unless `path` is an empty folder, or could be made one. Leaves nothing behind. */
bool folder_is_free(const char *path, GError **error);

/* Makes nothing until a file needs it. */
Folder *folder_new(const char *path);

/* Removes what it made, unless folder_keep() was called. */
void folder_free(Folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_free)
bool folder_keep(Folder *folder, GError **error);

/* Where the files are until folder_keep(). */
const char *folder_place(const Folder *folder);

/* A new file, to be ended by folder_close(). */
FILE *folder_create(Folder *folder, const char *name, GError **error);
bool folder_close(Folder *folder, FILE *file, GError **error);

bool folder_write(Folder *folder, const char *name, const char *text, GError **error);

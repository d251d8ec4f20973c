/* The folder that the layer writes to, inside the one for the suite. Only a folder that clvet made
 * is ever taken for one, and only the files that clvet put there are removed. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The start of the name of each file that is made there to replay the launches. */
#define DRAFT "draft"

typedef struct {
    char *path;
    int log; /* its lock keeps a second clvet from finishing a live capture */
} RecordingFolder;

/* Makes a new one for a run of `command`. */
RecordingFolder *recording_folder_make(const char *out, const char *command, GError **error);
/* Opens the one that a capture has left. */
RecordingFolder *recording_folder_open(const char *out, GError **error);

/* Takes it for this process alone. Fails if another still has it after so many seconds. */
bool recording_folder_claim(const RecordingFolder *folder, int seconds, GError **error);

void recording_folder_remove(const RecordingFolder *folder);
void recording_folder_close(RecordingFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordingFolder, recording_folder_close)

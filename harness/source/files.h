/* The files that a suite is made of. Each is read once, so that the digests in the results and
 * every worker see the same bytes even if the file changes during a run. */
#pragma once

#include "core/outcome.h"
#include "support/json.h"

#include <stdbool.h>

typedef struct Files Files;

typedef enum {
    ON_DISK,
    EMBEDDED
} Origin;

Files *files_new(void);
void files_free(Files *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Files, files_free)

/* The contents, with a NUL after them, for as long as `files` lives; NULL on failure. */
const GString *files_read(Files *files, const char *path, Origin origin, GError **error);
bool files_exist(const Files *files, const char *path, Origin origin);

/* Makes `path` read as the given bytes from now on. */
void files_put(Files *files, const char *path, const char *bytes, size_t size);

/* The place, with the line's text if the file is known. `name` is what a compiler calls the file.
 * `files` may be NULL. */
Place files_place(const Files *files, const char *name, int64_t line);

/* The path of the file that a compiler calls `name`; NULL unless it was read or is embedded. */
const char *files_find(const Files *files, const char *name);

/* The text of such a file, or NULL. */
const char *files_text(const Files *files, const char *path);

/* Adds each file's SHA-256 to `digests`. */
void files_add_digests(const Files *files, json_t *digests);

/* Changes with the contents of any file. */
unsigned files_hash(const Files *files);

json_t *files_to_json(const Files *files);
Files *files_from_json(const json_t *json);

/* The text of a file that is known to be embedded. */
const char *files_embedded_text(const char *path);

/* The names of the embedded files that match `glob`, sorted. */
GPtrArray *files_embedded(const char *glob);

/* `path` as seen from the folder of the file `from`, with `..` and `.` taken out where the file
 * system cannot object. */
char *path_beside(const char *from, const char *path, Origin origin);

/* Any bytes, such as a path, as a JSON string, and back. */
json_t *bytes_to_json(const char *bytes, size_t size);
GString *bytes_from_json(const json_t *json);

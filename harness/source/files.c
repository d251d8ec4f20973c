#include "source/files.h"

#include "source/embedded.h"
#include "support/error.h"
#include "support/limits.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

struct Files {
    GHashTable *contents; /* path to GString */
};

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

Files *files_new(void)
{
    Files *files = g_new(Files, 1);
    files->contents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_string);
    return files;
}

void files_free(Files *files)
{
    if (!files)
        return;
    g_hash_table_unref(files->contents);
    g_free(files);
}

static const EmbeddedFile *find_embedded(const char *path)
{
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        if (strcmp(file->name, path) == 0)
            return file;
    }
    return NULL;
}

const char *files_embedded_text(const char *path)
{
    return find_embedded(path)->text;
}

void files_put(Files *files, const char *path, const char *bytes, size_t size)
{
    g_hash_table_insert(files->contents, g_strdup(path), g_string_new_len(bytes, (gssize)size));
}

/* Reads one byte past the limit at most, so that a huge or endless file is refused at once. */
static bool read_from_disk(Files *files, const char *path, GError **error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return fail(error, "cannot read %s: %s", path, g_strerror(errno));

    g_autofree char *bytes = g_malloc(MAX_FILE_BYTES + 1);
    size_t size = fread(bytes, 1, MAX_FILE_BYTES + 1, stream);
    int cause = ferror(stream) ? errno : 0;
    fclose(stream);

    if (cause)
        return fail(error, "cannot read %s: %s", path, g_strerror(cause));
    if (size > MAX_FILE_BYTES)
        return fail(error, "%s is larger than the limit of %d MiB", path, MAX_FILE_BYTES >> 20);
    files_put(files, path, bytes, size);
    return true;
}

const GString *files_read(Files *files, const char *path, Origin origin, GError **error)
{
    if (!g_hash_table_contains(files->contents, path)) {
        const EmbeddedFile *file = origin == EMBEDDED ? find_embedded(path) : NULL;
        if (file)
            files_put(files, path, file->text, file->size);
        else if (origin == EMBEDDED)
            fail(error, "%s is not built into this clvet", path);
        else
            read_from_disk(files, path, error);
    }
    return g_hash_table_lookup(files->contents, path);
}

bool files_exist(const Files *files, const char *path, Origin origin)
{
    if (g_hash_table_contains(files->contents, path))
        return true;
    return origin == EMBEDDED ? find_embedded(path) != NULL
                              : g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

const char *files_text(const Files *files, const char *path)
{
    const GString *contents = g_hash_table_lookup(files->contents, path);
    if (contents)
        return contents->str;

    const EmbeddedFile *embedded = find_embedded(path);
    return embedded ? embedded->text : NULL;
}

/* Line `line` (from 1) of a file that was read or is embedded, trimmed; else NULL. */
static char *files_line(const Files *files, const char *path, int64_t line)
{
    const char *text = files_text(files, path);

    for (int64_t at = 1; text && at < line; at++) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    return text && line > 0 ? g_strstrip(g_strndup(text, strcspn(text, "\n"))) : NULL;
}

/* Compilers drop the part of a path that it shares with the working directory. */
static const char *identify(const Files *files, const char *name)
{
    if (g_hash_table_contains(files->contents, name))
        return name;

    g_autofree char *tail = g_strconcat("/", name, NULL);
    g_autoptr(GList) paths = g_hash_table_get_keys(files->contents);
    const char *shortest = NULL;
    for (const GList *path = paths; path; path = path->next) {
        if (g_str_has_suffix(path->data, tail) &&
            (!shortest || strlen(path->data) < strlen(shortest)))
            shortest = path->data;
    }
    return shortest ? shortest : name;
}

const char *files_find(const Files *files, const char *name)
{
    const char *path = identify(files, name);
    return files_text(files, path) ? path : NULL;
}

Place files_place(const Files *files, const char *name, int64_t line)
{
    const char *path = files ? identify(files, name) : name;
    return (Place){.file = g_strdup(path),
                   .line = line,
                   .source = files ? files_line(files, path, line) : NULL};
}

static void add_digest(void *path, void *value, void *digests)
{
    const GString *contents = value;
    g_autofree char *key = g_utf8_make_valid(path, -1);
    g_autofree char *digest = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, (const guchar *)contents->str, contents->len);
    json_set_text(digests, key, digest);
}

void files_add_digests(const Files *files, json_t *digests)
{
    g_hash_table_foreach(files->contents, add_digest, digests);
}

unsigned files_hash(const Files *files)
{
    g_autoptr(GList) contents = g_hash_table_get_values(files->contents);
    unsigned hash = 0;
    for (const GList *file = contents; file; file = file->next)
        hash += g_string_hash(file->data);
    return hash;
}

json_t *bytes_to_json(const char *bytes, size_t size)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)bytes, size);
    return json_string(encoded);
}

GString *bytes_from_json(const json_t *json)
{
    gsize size = 0;
    g_autofree guchar *bytes = g_base64_decode(json_string_value(json), &size);
    return g_string_new_len((const char *)bytes, (gssize)size);
}

static void add_pair(void *path, void *value, void *pairs)
{
    const GString *contents = value;
    json_array_append_new(pairs, json_pack("[oo]", bytes_to_json(path, strlen(path)),
                                           bytes_to_json(contents->str, contents->len)));
}

json_t *files_to_json(const Files *files)
{
    json_t *pairs = json_array();
    g_hash_table_foreach(files->contents, add_pair, pairs);
    return pairs;
}

Files *files_from_json(const json_t *json)
{
    Files *files = files_new();
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *pair = json_array_get(json, i);
        g_hash_table_insert(files->contents,
                            g_string_free(bytes_from_json(json_array_get(pair, 0)), FALSE),
                            bytes_from_json(json_array_get(pair, 1)));
    }
    return files;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *files_embedded(const char *glob)
{
    GPtrArray *names = g_ptr_array_new();
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        if (fnmatch(glob, file->name, FNM_PATHNAME) == 0)
            g_ptr_array_add(names, (void *)file->name);
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

char *path_beside(const char *from, const char *path, Origin origin)
{
    g_autofree char *folder = g_path_get_dirname(from);
    bool as_is = g_path_is_absolute(path) || strcmp(folder, ".") == 0;
    g_autofree char *joined = as_is ? g_strdup(path) : g_build_filename(folder, path, NULL);

    g_auto(GStrv) parts = g_strsplit(joined, "/", -1);
    g_autoptr(GString) tidy = g_string_new(g_path_is_absolute(joined) ? "/" : "");
    for (char **part = parts; *part; part++) {
        if (**part == '\0' || strcmp(*part, ".") == 0)
            continue;
        const char *slash = strrchr(tidy->str, '/');
        const char *last = slash ? slash + 1 : tidy->str;
        /* Through a symbolic link, `..` does not lead back. */
        if (strcmp(*part, "..") == 0 && *last && strcmp(last, "..") != 0 &&
            (origin == EMBEDDED || !g_file_test(tidy->str, G_FILE_TEST_IS_SYMLINK))) {
            g_string_truncate(tidy, slash ? (gsize)MAX(slash - tidy->str, 1) : 0);
            continue;
        }
        g_string_append_printf(tidy, "%s%s", *last ? "/" : "", *part);
    }
    return g_strdup(tidy->len ? tidy->str : ".");
}

#include "support/coverage.h"

#include <string.h>

enum {
    /* Of the sources in one record, which must stay within what the reports read as a line. */
    MOST_SOURCE_BYTES = 2 << 20
};

struct Coverage {
    GMutex lock;
    GHashTable *files; /* CoveredFile, by path */
};

static const char *const kind_keys[COUNTED_KINDS] = {"lines", "branches", "loops"};

static int compare_places(const Counted *a, const Counted *b)
{
    const unsigned left[] = {a->line, a->kind, a->column, a->index};
    const unsigned right[] = {b->line, b->kind, b->column, b->index};

    for (size_t i = 0; i < G_N_ELEMENTS(left); i++) {
        if (left[i] != right[i])
            return left[i] < right[i] ? -1 : 1;
    }
    return 0;
}

static guint hash_place(const void *item)
{
    const Counted *counted = item;
    return ((counted->line * 131 + counted->column) * 31 + counted->index) * 3 + counted->kind;
}

static gboolean is_same_place(const void *a, const void *b)
{
    return compare_places(a, b) == 0;
}

static void file_free(void *item)
{
    CoveredFile *file = item;
    g_hash_table_unref(file->counted);
    g_free(file->source);
    g_free(file->path);
    g_free(file);
}

Coverage *coverage_new(void)
{
    Coverage *coverage = g_new(Coverage, 1);
    g_mutex_init(&coverage->lock);
    coverage->files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, file_free);
    return coverage;
}

void coverage_free(Coverage *coverage)
{
    if (!coverage)
        return;
    g_hash_table_unref(coverage->files);
    g_mutex_clear(&coverage->lock);
    g_free(coverage);
}

CoveredFile *coverage_file(Coverage *coverage, const char *path, const char *source)
{
    CoveredFile *file = g_hash_table_lookup(coverage->files, path);

    if (!file) {
        file = g_new0(CoveredFile, 1);
        file->path = g_strdup(path);
        file->counted = g_hash_table_new_full(hash_place, is_same_place, g_free, NULL);
        g_hash_table_insert(coverage->files, file->path, file);
    }
    if (!file->source)
        file->source = g_strdup(source);
    return file;
}

void covered_file_add(CoveredFile *file, const Counted *counted)
{
    Counted *known = g_hash_table_lookup(file->counted, counted);

    if (!known) {
        g_hash_table_add(file->counted, g_memdup2(counted, sizeof *counted));
        return;
    }
    known->counts[0] += counted->counts[0];
    known->counts[1] += counted->counts[1];
}

void coverage_add(Coverage *coverage, const Coverage *other)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&coverage->lock);
    GHashTableIter files;

    g_hash_table_iter_init(&files, other->files);
    for (void *value = NULL; g_hash_table_iter_next(&files, NULL, &value);) {
        const CoveredFile *from = value;
        CoveredFile *to = coverage_file(coverage, from->path, from->source);
        GHashTableIter places;

        g_hash_table_iter_init(&places, from->counted);
        for (void *counted = NULL; g_hash_table_iter_next(&places, &counted, NULL);)
            covered_file_add(to, counted);
    }
}

static GPtrArray *sorted_values(GHashTable *table, GCompareFunc compare)
{
    GPtrArray *values = g_ptr_array_new();
    GHashTableIter at;

    g_hash_table_iter_init(&at, table);
    for (void *value = NULL; g_hash_table_iter_next(&at, NULL, &value);)
        g_ptr_array_add(values, value);
    g_ptr_array_sort(values, compare);
    return values;
}

static int by_path(const void *a, const void *b)
{
    return strcmp((*(CoveredFile *const *)a)->path, (*(CoveredFile *const *)b)->path);
}

static int by_place(const void *a, const void *b)
{
    return compare_places(*(Counted *const *)a, *(Counted *const *)b);
}

GPtrArray *coverage_files(const Coverage *coverage)
{
    return sorted_values(coverage->files, by_path);
}

GPtrArray *covered_file_list(const CoveredFile *file)
{
    return sorted_values(file->counted, by_place);
}

static json_t *counted_to_json(const Counted *counted)
{
    if (counted->kind == COUNTED_LINE)
        return json_pack("[iI]", counted->line, (json_int_t)counted->counts[0]);
    return json_pack("[iiiII]", counted->line, counted->column, counted->index,
                     (json_int_t)counted->counts[0], (json_int_t)counted->counts[1]);
}

static uint64_t number_at(const json_t *row, size_t index)
{
    return (uint64_t)json_integer_value(json_array_get(row, index));
}

static Counted counted_from_json(CountedKind kind, const json_t *row)
{
    if (kind == COUNTED_LINE)
        return (Counted){.line = (unsigned)number_at(row, 0), .counts = {number_at(row, 1)}};
    return (Counted){.kind = kind,
                     .line = (unsigned)number_at(row, 0),
                     .column = (unsigned)number_at(row, 1),
                     .index = (unsigned)number_at(row, 2),
                     .counts = {number_at(row, 3), number_at(row, 4)}};
}

static json_t *file_to_json(const CoveredFile *file)
{
    g_autoptr(GPtrArray) list = covered_file_list(file);
    json_t *json = json_object();

    json_set_text(json, "file", file->path);
    for (CountedKind kind = 0; kind < COUNTED_KINDS; kind++)
        json_object_set_new(json, kind_keys[kind], json_array());
    for (guint i = 0; i < list->len; i++) {
        const Counted *counted = list->pdata[i];
        json_array_append_new(json_object_get(json, kind_keys[counted->kind]),
                              counted_to_json(counted));
    }
    return json;
}

json_t *coverage_to_json(const Coverage *coverage)
{
    g_autoptr(GPtrArray) files = coverage_files(coverage);
    json_t *json = files->len ? json_array() : NULL;
    size_t room = MOST_SOURCE_BYTES;

    for (guint i = 0; i < files->len; i++) {
        const CoveredFile *file = files->pdata[i];
        json_t *entry = file_to_json(file);
        if (file->source && strlen(file->source) <= room) {
            room -= strlen(file->source);
            json_set_text(entry, "source", file->source);
        }
        json_array_append_new(json, entry);
    }
    return json;
}

static void add_rows(CoveredFile *file, CountedKind kind, const json_t *rows)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        Counted counted = counted_from_json(kind, json_array_get(rows, i));
        covered_file_add(file, &counted);
    }
}

void coverage_add_json(Coverage *coverage, const json_t *json)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&coverage->lock);

    for (size_t i = 0; json_get_text(json_array_get(json, i), "file"); i++) {
        const json_t *entry = json_array_get(json, i);
        CoveredFile *file =
            coverage_file(coverage, json_get_text(entry, "file"), json_get_text(entry, "source"));
        for (CountedKind kind = 0; kind < COUNTED_KINDS; kind++)
            add_rows(file, kind, json_object_get(entry, kind_keys[kind]));
    }
}

/* Writes a starting list of waivers from results. */
#include "supervisor/results_reader.h"
#include "supervisor/status.h"
#include "supervisor/waivers.h"
#include "support/cause.h"
#include "support/error.h"
#include "support/records.h"
#include "support/yaml_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    json_t *run;
    GPtrArray *entries;  /* the text (GString) of each waiver */
    GHashTable *by_keys; /* from a group, a waiver's keys and a cause to that text */
    size_t unjudged;
} Draft;

static void add_key(GString *entry, const char *key, const char *text)
{
    if (!text || !*text)
        return;
    g_string_append(entry, key);
    yaml_append_name(entry, text);
    g_string_append_c(entry, '\n');
}

/* A line's text still names it after lines have moved, but must name no other line of its file. */
static char *name_place(const Place *place)
{
    g_autoptr(Files) files = files_new();
    const GString *file = g_file_test(place->file, G_FILE_TEST_IS_REGULAR)
                              ? files_read(files, place->file, ON_DISK, NULL)
                              : NULL;
    bool has_text = place->source && *place->source;
    const char *first = file && has_text ? strstr(file->str, place->source) : NULL;

    if (has_text && !(first && strstr(first + 1, place->source)))
        return g_strdup(place->source);
    return g_strdup_printf("%s:%" PRId64, place->file, place->line);
}

/* Each site gets a waiver of its own, so that no new pair of old lines is covered. */
static void add_sites(GString *keys, const Finding *finding)
{
    const Place *places = finding->places;
    if (!places[0].file || (finding->kind == KIND_DATA_RACE && places[1].who && !places[1].file))
        return;
    g_autofree char *first = name_place(&places[0]);
    g_autofree char *second = places[1].file ? name_place(&places[1]) : g_strdup(first);
    int order = strcmp(first, second);

    add_key(keys, "  at:\n    - ", order < 0 ? first : second);
    if (order)
        add_key(keys, "    - ", order < 0 ? second : first);
}

static void add_finding(const Draft *draft, const char *id, const Finding *finding, Status status,
                        const char *known_reason)
{
    const char *slash = strrchr(id, '/');
    g_autoptr(GString) keys = g_string_new(NULL);
    g_autoptr(GString) line = g_string_new(NULL);

    add_key(keys, "  device: ", json_get_text(draft->run, "device"));
    add_key(keys, "  driver: ", json_get_text(draft->run, "driver"));
    add_key(keys, "  kind: ", kind_names[finding->kind]);
    add_sites(keys, finding);
    g_string_append(keys, status == STATUS_FLAKY ? "  flaky: true\n" : "");

    g_autofree char *cause = finding_cause(finding);
    g_autofree char *key =
        g_strdup_printf("%.*s%s%s", (int)(slash ? slash - id : 0), id, keys->str, cause);
    GString *entry = g_hash_table_lookup(draft->by_keys, key);
    if (!entry) {
        g_autofree char *reason = g_strconcat("Not yet explained: ", finding->message, NULL);
        entry = g_string_new(NULL);
        add_key(entry,
                "\n- reason: ", status == STATUS_XFAIL && known_reason ? known_reason : reason);
        g_string_append_printf(entry, "%s  case:\n", keys->str);
        g_ptr_array_add(draft->entries, entry);
        g_hash_table_insert(draft->by_keys, g_steal_pointer(&key), entry);
    }
    add_key(line, "    - ", id);
    if (!g_str_has_suffix(entry->str, line->str))
        g_string_append(entry, line->str);
}

static bool take_record(void *context, json_t *record, GError **error)
{
    Draft *draft = context;
    const char *type = json_get_text(record, "type");
    const char *id = json_get_text(record, "id");
    Status status = status_find(json_get_text(record, "status"));
    g_auto(Outcome) outcome = {0};

    if (strcmp(type, "run") == 0) {
        json_decref(draft->run);
        draft->run = json_incref(record);
    }
    if (strcmp(type, "case") != 0)
        return true;
    if (!id || status == STATUS_COUNT)
        return fail(error, "the case has no id, or an unknown status");

    outcome_from_json(record, &outcome);
    draft->unjudged += status == STATUS_ERROR || (status >= STATUS_FAIL && outcome.reason);
    for (size_t i = 0; i < outcome.finding_count; i++)
        add_finding(draft, id, &outcome.findings[i], status, outcome.reason);
    return true;
}

static void free_text(void *text)
{
    g_string_free(text, TRUE);
}

bool waivers_print_draft(char **paths, GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(free_text);
    g_autoptr(GHashTable) by_keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Draft draft = {NULL, entries, by_keys, 0};

    for (char **path = paths; *path; path++) {
        bool ok = results_read(*path, take_record, &draft, error) &&
                  (draft.run || fail(error, "%s has no results", *path));
        g_clear_pointer(&draft.run, json_decref);
        if (!ok)
            return false;
    }
    puts(
        "# Failures to expect. Give each its true reason, and widen the ids with * where it fits.");
    if (entries->len == 0)
        puts("[]");
    for (guint i = 0; i < entries->len; i++)
        fputs(((GString *)entries->pdata[i])->str, stdout);
    if (draft.unjudged)
        warn("%zu of the cases were not checked in full, which no waiver covers", draft.unjudged);
    return true;
}

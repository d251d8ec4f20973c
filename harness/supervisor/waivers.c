#include "supervisor/waivers.h"

#include "source/files.h"
#include "suite/case_id.h"
#include "suite/expr.h"

#include <fnmatch.h>
#include <string.h>

struct Waivers {
    Arena arena;
    Files *files;
    GPtrArray *entries; /* Node */
};

static const Field fields[] = {
    {"case", &shape_texts, "case ids, in which * and ? match anything", true},
    {"reason", &shape_text, "why the failure is accepted", true},
    {"kind", &shape_texts, "the kinds of finding that are waived; any by default", false},
    {"device", &shape_text, "text in the device's or its platform's name", false},
    {"driver", &shape_text, "the driver's version, or its start; * and ? match anything", false},
    {"flaky", &shape_expression, "true if these cases may also pass", false},
    {0},
};

const Shape shape_waivers = {.items = &(const Shape){.fields = fields}};

static bool check_entry(const Node *entry, GError **error)
{
    const Node *kinds = node_get(entry, "kind");
    const Node *reason = node_get(entry, "reason");
    const Node *flaky = node_get(entry, "flaky");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    int64_t ignored = 0;

    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        g_ptr_array_add(names, (void *)kind_name(kind));
    for (size_t i = 0; i < node_length(kinds); i++) {
        const Node *kind = node_item(kinds, i);
        if (!g_ptr_array_find_with_equal_func(names, kind->text, g_str_equal, NULL))
            return node_unknown(error, kind, "kind", kind->text, names);
    }
    if (flaky && !expr_constant(flaky->text, &ignored))
        return node_fail(error, flaky, "expected true or false");
    return reason->text[strspn(reason->text, " \t\n")] ||
           node_fail(error, reason, "a waiver needs a reason");
}

static bool read_file(Waivers *waivers, const char *path, Origin origin, GError **error)
{
    const GString *text = files_read(waivers->files, path, origin, error);
    Node *list = text ? document_parse(&waivers->arena, path, text->str, text->len, error) : NULL;
    if (!list || !shape_check(&waivers->arena, list, &shape_waivers, error))
        return false;

    for (size_t i = 0; i < list->count; i++) {
        if (!check_entry(list->items[i], error))
            return false;
        g_ptr_array_add(waivers->entries, list->items[i]);
    }
    return true;
}

static bool read_known(Waivers *waivers, GError **error)
{
    g_autoptr(GPtrArray) paths = files_embedded("cases/waivers/*.yaml");
    bool ok = true;
    for (guint i = 0; ok && i < paths->len; i++)
        ok = read_file(waivers, paths->pdata[i], EMBEDDED, error);
    return ok;
}

Waivers *waivers_open(char **paths, GError **error)
{
    g_autoptr(Waivers) waivers = g_new0(Waivers, 1);
    arena_init(&waivers->arena);
    waivers->files = files_new();
    waivers->entries = g_ptr_array_new();

    for (; paths && *paths; paths++) {
        if (strcmp(*paths, "known") == 0 ? !read_known(waivers, error)
                                         : !read_file(waivers, *paths, ON_DISK, error))
            return NULL;
    }
    return g_steal_pointer(&waivers);
}

void waivers_free(Waivers *waivers)
{
    if (!waivers)
        return;
    g_ptr_array_unref(waivers->entries);
    files_free(waivers->files);
    arena_clear(&waivers->arena);
    g_free(waivers);
}

json_t *waivers_digests(const Waivers *waivers)
{
    json_t *digests = json_object();
    files_add_digests(waivers->files, digests);
    return digests;
}

static bool contains(const char *name, const char *text)
{
    g_autofree char *glob = g_strconcat("*", text, "*", NULL);
    return strcasestr(name, text) || fnmatch(glob, name, FNM_CASEFOLD) == 0;
}

/* 3.1 is the start of 3.1+debian and of 3.1.2, but not of 3.10. */
static bool is_version(const char *version, const char *text)
{
    size_t length = strlen(text);
    return (g_ascii_strncasecmp(version, text, length) == 0 && !g_ascii_isdigit(version[length])) ||
           fnmatch(text, version, FNM_CASEFOLD) == 0;
}

static bool applies(const Node *entry, const DeviceInfo *device, const char *id)
{
    const Node *globs = node_get(entry, "case");
    const Node *name = node_get(entry, "device");
    const Node *driver = node_get(entry, "driver");

    if (name && !contains(device->name, name->text) && !contains(device->platform, name->text))
        return false;
    if (driver && !is_version(device->driver, driver->text))
        return false;
    for (size_t i = 0; i < node_length(globs); i++) {
        if (case_id_matches(node_item(globs, i)->text, id))
            return true;
    }
    return false;
}

static bool names_kind(const Node *entry, const char *kind)
{
    const Node *kinds = node_get(entry, "kind");
    for (size_t i = 0; i < node_length(kinds); i++) {
        if (strcmp(node_item(kinds, i)->text, kind) == 0)
            return true;
    }
    return !kinds;
}

static bool is_flaky(const Node *entry)
{
    const Node *flaky = node_get(entry, "flaky");
    int64_t value = 0;
    return flaky && expr_constant(flaky->text, &value) && value;
}

/* A plain run cannot see a race, so its passing says nothing against a waiver for one. */
static bool expects_failure(const Node *entry, bool audit)
{
    bool visible = audit;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        if (kind != KIND_DATA_RACE && kind != KIND_BARRIER_DIVERGENCE && kind != KIND_UNINITIALIZED)
            visible = visible || names_kind(entry, kind_name(kind));
    }
    return visible && !is_flaky(entry);
}

/* The entry that waives the first finding, if each finding has one. */
static const Node *find_cover(const GPtrArray *entries, const Outcome *outcome)
{
    const Node *first = NULL;

    for (size_t i = 0; i < json_array_size(outcome->findings); i++) {
        const char *kind = json_get_text(json_array_get(outcome->findings, i), "kind");
        const Node *cover = NULL;
        for (guint k = 0; !cover && k < entries->len; k++) {
            const Node *entry = entries->pdata[k];
            if (names_kind(entry, kind) && (outcome->status != STATUS_FLAKY || is_flaky(entry)))
                cover = entry;
        }
        if (!cover)
            return NULL;
        first = first ? first : cover;
    }
    return first;
}

void waivers_apply(const Waivers *waivers, const DeviceInfo *device, bool audit, const char *id,
                   Outcome *outcome)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    const Node *waiver = NULL;

    for (guint i = 0; i < waivers->entries->len; i++) {
        const Node *entry = waivers->entries->pdata[i];
        if (!applies(entry, device, id))
            continue;
        g_ptr_array_add(entries, (void *)entry);
        if (!waiver && outcome->status == STATUS_PASS && expects_failure(entry, audit))
            waiver = entry;
    }
    if (status_is_failure(outcome->status))
        waiver = find_cover(entries, outcome);
    if (!waiver)
        return;

    outcome->status = outcome->status == STATUS_PASS ? STATUS_XPASS : STATUS_XFAIL;
    g_free(outcome->reason);
    outcome->reason = g_strstrip(g_strdup(node_get(waiver, "reason")->text));
    if (outcome->status == STATUS_XPASS)
        outcome_note(outcome, "it passed; narrow or remove the waiver at %s:%u", waiver->file,
                     waiver->line);
}

#include "supervisor/waivers.h"

#include "source/files.h"
#include "suite/case_id.h"
#include "suite/expr.h"
#include "support/records.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

struct Waivers {
    Arena arena;
    Files *files;
    GPtrArray *entries; /* Waiver */
};

static const Field fields[] = {
    {"case", &shape_texts, "case ids, in which * and ? match anything", true},
    {"reason", &shape_text, "why the failure is accepted", true},
    {"kind", &shape_texts, "the kinds of finding that are waived; any by default", false},
    {"at", &shape_texts,
     "FILE:LINE, or text in the source line; each place of a finding must match one", false},
    {"device", &shape_text, "text in the device's or its platform's name", false},
    {"driver", &shape_text, "the driver's version, or its start; * and ? match anything", false},
    {"flaky", &shape_expression, "true if these cases may also pass", false},
    {0},
};

const Shape shape_waivers = {.items = &(const Shape){.fields = fields}};

/* Blank text is part of every name and line, so it would waive more than it says. */
static bool check_filled(const Node *entry, const char *key, const char *advice, GError **error)
{
    const Node *list = node_get(entry, key);
    if (list && node_length(list) == 0)
        return node_fail(error, list, "'%s' is empty; %s", key, advice);
    for (size_t i = 0; i < node_length(list); i++) {
        const Node *item = node_item(list, i);
        if (!item->text[strspn(item->text, " \t\r\n")])
            return node_fail(error, item, "'%s' is blank; %s", key, advice);
    }
    return true;
}

static bool read_entry(const Node *entry, Waiver *waiver, GError **error)
{
    const Node *kinds = node_get(entry, "kind");
    const Node *flaky = node_get(entry, "flaky");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    int64_t is_flaky = 0;

    if (flaky && !expr_constant(flaky->text, &is_flaky))
        return node_fail(error, flaky, "expected true or false");
    *waiver = (Waiver){entry, node_get(entry, "reason")->text, kinds ? 0 : ~0U, is_flaky};

    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        g_ptr_array_add(names, (void *)kind_names[kind]);
    for (size_t i = 0; i < node_length(kinds); i++) {
        const Node *kind = node_item(kinds, i);
        if (kind_find(kind->text) == KIND_COUNT)
            return node_unknown(error, kind, "kind", kind->text, names);
        waiver->kinds |= KIND_BIT(kind_find(kind->text));
    }
    return check_filled(entry, "reason", "a waiver needs a reason", error) &&
           check_filled(entry, "at", "name a line, or take the key out", error) &&
           check_filled(entry, "device", "name a device, or take the key out", error) &&
           check_filled(entry, "driver", "name a version, or take the key out", error);
}

static bool read_file(Waivers *waivers, const char *path, Origin origin, GError **error)
{
    const GString *text = files_read(waivers->files, path, origin, error);
    Node *list = text ? document_parse(&waivers->arena, path, text->str, text->len, error) : NULL;
    if (!list || !shape_check(&waivers->arena, list, &shape_waivers, error))
        return false;

    for (size_t i = 0; i < list->count; i++) {
        Waiver *waiver = ARENA_NEW(&waivers->arena, Waiver, 1);
        if (!read_entry(list->items[i], waiver, error))
            return false;
        g_ptr_array_add(waivers->entries, waiver);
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

    if (name && !strcasestr(device->name, name->text) && !strcasestr(device->platform, name->text))
        return false;
    if (driver && !is_version(device->driver, driver->text))
        return false;
    for (size_t i = 0; i < node_length(globs); i++) {
        if (case_id_matches(node_item(globs, i)->text, id))
            return true;
    }
    return false;
}

/* FILE may leave out folders at the start of the place's path. */
static bool names_place(const char *text, const Place *place)
{
    g_autofree char *path = g_strdup_printf("/%s:%" PRId64, place->file, place->line);
    g_autofree char *wanted = g_strstrip(g_strdup(text));
    g_autofree char *tail =
        g_strconcat("/", wanted + (g_str_has_prefix(wanted, "./") ? 2 : 0), NULL);
    return g_str_has_suffix(path, tail) || (place->source && strstr(place->source, wanted));
}

static bool has_place(const Node *at, const Place *place)
{
    for (size_t i = 0; place->file && i < node_length(at); i++) {
        if (names_place(node_item(at, i)->text, place))
            return true;
    }
    return false;
}

/* A finding without a line matches no `at`. A race needs both of its sides. Engines differ in
 * whether they show where an undefined value is used or where it comes from, so either will do. */
static bool is_at(const Node *at, const Finding *finding)
{
    const Place *other = &finding->places[1];

    if (!at)
        return true;
    if (finding->kind == KIND_DATA_RACE && (other->file || other->who))
        return has_place(at, &finding->places[0]) && has_place(at, other);
    if (finding->kind == KIND_UNINITIALIZED || finding->kind == KIND_UNDEFINED_ARITHMETIC)
        return has_place(at, &finding->places[0]) || has_place(at, other);
    return has_place(at, &finding->places[0]);
}

const Waiver *waivers_cover(const Waivers *waivers, const DeviceInfo *device, const char *id,
                            const Finding *finding, bool flaky)
{
    for (guint i = 0; waivers && i < waivers->entries->len; i++) {
        const Waiver *waiver = waivers->entries->pdata[i];
        if ((waiver->kinds & KIND_BIT(finding->kind)) && (waiver->flaky || !flaky) &&
            applies(waiver->node, device, id) && is_at(node_get(waiver->node, "at"), finding))
            return waiver;
    }
    return NULL;
}

const Waiver *waivers_expect(const Waivers *waivers, const DeviceInfo *device, const char *id,
                             const Engine *engine)
{
    for (guint i = 0; waivers && i < waivers->entries->len; i++) {
        const Waiver *waiver = waivers->entries->pdata[i];
        /* A plain run sees no race, and no line but a build error's, so its passing says nothing
         * against a waiver for those. */
        unsigned visible = engine->watches | (node_get(waiver->node, "at") ? 0 : PLAIN_KINDS);
        if (*device->gpu)
            visible |= KIND_BIT(KIND_OVER_LIMIT);
        if (((waiver->kinds & visible) || waiver->kinds == KIND_BIT(KIND_BUILD_ERROR)) &&
            !waiver->flaky && applies(waiver->node, device, id))
            return waiver;
    }
    return NULL;
}

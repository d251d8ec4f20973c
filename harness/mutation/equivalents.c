#include "mutation/equivalents.h"

#include "suite/shape.h"

static const Field fields[] = {
    {"reason", &shape_text, "why behaviour is unchanged", true},
    {"mutants", &shape_texts, "their ids, as clvet mutate prints them", true},
    {0},
};
static const Shape shape = {.items = &(const Shape){.fields = fields}};

json_t *equivalents_read(const char *path, Suite *suite, GError **error)
{
    g_autofree char *built_in = g_strdup_printf("cases/equivalents/%s.yaml", suite->name);
    g_autoptr(json_t) reasons = json_object();
    Origin origin = path ? ON_DISK : EMBEDDED;

    if (!path && (suite->origin != EMBEDDED || suite->sources ||
                  !files_exist(suite->files, built_in, EMBEDDED)))
        return g_steal_pointer(&reasons);

    path = path ? path : built_in;
    const GString *text = files_read(suite->files, path, origin, error);
    Node *list = text ? document_parse(&suite->arena, path, text->str, text->len, error) : NULL;
    if (!list || !shape_check(&suite->arena, list, &shape, error))
        return NULL;

    for (size_t i = 0; i < list->count; i++) {
        const Node *ids = node_get(list->items[i], "mutants");
        const Node *reason = node_get(list->items[i], "reason");
        g_autofree char *why = g_strstrip(g_strdup(reason->text));
        if (!*why) {
            node_fail(error, reason, "an equivalent mutant needs a reason");
            return NULL;
        }
        for (size_t k = 0; k < node_length(ids); k++)
            json_set_text(reasons, node_item(ids, k)->text, why);
    }
    return g_steal_pointer(&reasons);
}

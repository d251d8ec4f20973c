/* Any suite is planned, or refused with its file, line and column. What follows a form feed in the
 * input is the kernel file k.cl. The suite counts as built in, so nothing is read from disk. */
#include "target.h"

#include "plan/plan.h"
#include "suite/case_id.h"
#include "suite/matrix.h"

#include "plan/format.h"
#include <string.h>

#define PATH "cases/fuzzed.yaml"

enum {
    MOST_EXPANDED = 1000, /* more cases reach no new code, and only slow the search */
    MOST_GROUPS = 4,
};

static void check_refusal(const GError *error)
{
    g_assert_nonnull(error);
    if (!g_regex_match_simple("^" PATH ":[1-9][0-9]*:[1-9][0-9]*: ", error->message, G_REGEX_RAW,
                              0))
        g_error("a message without its place: %s", error->message);
}

/* `{file: PATH}` is the one thing that a built-in suite looks for on disk. */
static bool names_data_file(const Node *node)
{
    bool found = node_get(node, "file") != NULL;
    for (size_t i = 0; !found && i < node->count; i++)
        found = names_data_file(node->kind == NODE_MAP ? node_value(node, i) : node->items[i]);
    return found;
}

/* A worker gets only the id, so it must lead back to the group and spell out the parameters. */
static void check_id(const Group *group, const char *id)
{
    Arena arena;
    arena_init(&arena);
    g_autoptr(GArray) parameters = case_id_parse(&arena, id);
    g_autofree char *again = case_id_format(group->suite->name, group->name, parameters);

    g_assert_true(suite_group_of(group->suite, id) == group);
    g_assert_cmpstr(again, ==, id);
    g_assert_null(strchr(id, '\n'));
    arena_clear(&arena);
}

static void check_views(const Plan *plan)
{
    for (guint i = 0; i < plan->outputs->len; i++) {
        const View *view = &g_array_index(plan->outputs, View, i);
        const Buffer *buffer = plan->buffers->pdata[view->buffer];
        if (view_count(view))
            g_assert_cmpuint(view_index(view, view_count(view) - 1) * view->type->size, <,
                             buffer_bytes(buffer));
    }
}

static void check_case(const Group *group, const char *id)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Plan) plan = plan_without_device(group, id, &error);

    check_id(group, id);
    if (!plan)
        check_refusal(error);
    else if (!plan->skip)
        check_views(plan);
}

static void check_group(const Group *group)
{
    g_autoptr(GError) error = NULL;
    uint64_t count = 0;

    g_assert_true(matrix_count(group->node, &count, NULL));
    if (count > MOST_EXPANDED)
        return;
    g_autoptr(GPtrArray) ids = matrix_expand(group, &error);
    if (!ids)
        check_refusal(error);
    if (ids && ids->len > 0)
        check_case(group, ids->pdata[0]);
    if (ids && ids->len > 1)
        check_case(group, ids->pdata[ids->len - 1]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *bytes = (const char *)data;
    const char *feed = memchr(bytes, '\f', size);
    size_t length = feed ? (size_t)(feed - bytes) : size;
    size_t skipped = length + (feed != NULL);
    g_autoptr(GError) error = NULL;
    Files *files = files_new();

    files_put(files, PATH, bytes, length);
    files_put(files, "cases/k.cl", bytes + skipped, size - skipped);
    g_autoptr(Suite) suite = suite_read(&shape_suite, files, PATH, EMBEDDED, &error);
    if (!suite)
        check_refusal(error);
    else if (!names_data_file(suite->root))
        for (guint i = 0; i < MIN(suite->groups->len, MOST_GROUPS); i++)
            check_group(suite->groups->pdata[i]);
    return 0;
}

#include "supervisor/suites.h"

#include "plan/plan.h"
#include "program/tokens.h"
#include "suite/matrix.h"
#include "support/error.h"

#include "plan/format.h"
#include <string.h>

static bool is_listed(char **list, const char *name)
{
    for (; list && *list; list++) {
        if (g_ascii_strcasecmp(*list, name) == 0)
            return true;
    }
    return false;
}

bool group_applies(const Group *group, char **properties)
{
    const Node *needed = node_get(group->node, "property");
    if (!group->suite->sources)
        return true;
    for (size_t i = 0; i < node_length(needed); i++) {
        if (!is_listed(properties, node_item(needed, i)->text))
            return false;
    }
    return !group->variant;
}

/* Whether the first case of some group launches a kernel whose name is in the suite's --source. */
static bool fits_source(const Suite *suite)
{
    for (guint i = 0; i < suite->groups->len; i++) {
        const Group *group = suite->groups->pdata[i];
        g_autoptr(GPtrArray) ids = group_applies(group, NULL) ? matrix_expand(group, NULL) : NULL;
        g_autoptr(Plan) plan =
            ids && ids->len ? plan_without_device(group, ids->pdata[0], NULL) : NULL;
        if (!plan || !plan->script.source)
            continue;
        g_autoptr(Tokens) tokens = tokens_read(plan->script.source);
        const char *kernel = script_step(&plan->script, 0)->launch.kernel;
        if (kernel && tokens_have(tokens, kernel))
            return true;
    }
    return false;
}

static bool check_properties(const GPtrArray *suites, char **properties, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint i = 0; i < suites->len; i++) {
        const GPtrArray *groups = ((const Suite *)suites->pdata[i])->groups;
        for (guint k = 0; k < groups->len; k++) {
            const Node *list = node_get(((const Group *)groups->pdata[k])->node, "property");
            for (size_t n = 0; n < node_length(list); n++) {
                const char *name = node_item(list, n)->text;
                if (!g_ptr_array_find_with_equal_func(known, name, g_str_equal, NULL))
                    g_ptr_array_add(known, (void *)name);
            }
        }
    }

    g_ptr_array_add(known, NULL);
    for (; properties && *properties; properties++) {
        if (is_listed((char **)known->pdata, *properties))
            continue;
        g_ptr_array_remove(known, NULL);
        g_autofree char *hint = suggest(*properties, known);
        return fail(error, "--require: unknown property '%s'; %s", *properties, hint);
    }
    return true;
}

/* Two suites of one name would give two cases one id. */
static bool add_suite(GPtrArray *suites, Suite *suite, GError **error)
{
    for (guint i = 0; i < suites->len; i++) {
        const Suite *other = suites->pdata[i];
        if (strcmp(other->name, suite->name) != 0)
            continue;
        bool same = other->origin == suite->origin && strcmp(other->path, suite->path) == 0;
        if (!same)
            fail(error, "%s and %s are both called '%s'", other->path, suite->path, suite->name);
        suite_free(suite);
        return same;
    }
    g_ptr_array_add(suites, suite);
    return true;
}

GPtrArray *suites_open(char **names, char **sources, char **properties, GError **error)
{
    g_autoptr(GPtrArray) suites = g_ptr_array_new_with_free_func((GDestroyNotify)suite_free);
    g_auto(GStrv) builtins = suite_builtins();
    bool named = names && *names;

    for (char **name = named ? names : builtins; *name; name++) {
        g_autoptr(Suite) suite = suite_open(&shape_suite, *name, error);
        if (!suite || (sources && !suite_set_sources(suite, sources, error)))
            return NULL;
        if ((named || !sources || fits_source(suite)) &&
            !add_suite(suites, g_steal_pointer(&suite), error))
            return NULL;
    }
    if (suites->len == 0) {
        fail(error, "%s has no kernel of a built-in contract; clvet init writes a suite for it",
             sources[0]);
        return NULL;
    }
    return check_properties(suites, properties, error) ? g_steal_pointer(&suites) : NULL;
}

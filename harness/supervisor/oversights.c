#include "supervisor/oversights.h"

#include "suite/case_id.h"
#include "support/error.h"

void oversights_add(Oversights *oversights, const Plan *plan)
{
    if (!oversights->is_read)
        oversights->is_read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    oversights->cases += !plan->excluded;

    for (guint i = 0; i < plan->parameters->len; i++) {
        const char *name = g_array_index(plan->parameters, Parameter, i).name;
        /* Planning stops at a skip, so what it would have read is not known. */
        bool is_read = plan->is_read[i] || plan->skip;
        if (!g_hash_table_lookup(oversights->is_read, name))
            g_hash_table_insert(oversights->is_read, g_strdup(name), GINT_TO_POINTER(is_read));
    }
}

void oversights_warn(const Oversights *oversights, const Group *group)
{
    const Node *node = group->node;
    if (node && oversights->cases == 0)
        warn("%s:%u: the group '%s' has no case, so it checks nothing; see its 'where', 'exclude' "
             "and 'matrix'",
             node->file, node->line, group->name);
    if (!node || oversights->cases == 0)
        return;

    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(oversights->is_read), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        if (!g_hash_table_lookup(oversights->is_read, name->data))
            warn("%s:%u: the parameter '%s' of the group '%s' is unused, so its values change only "
                 "the seed",
                 node->file, node->line, (const char *)name->data, group->name);
    }
}

void oversights_clear(Oversights *oversights)
{
    g_clear_pointer(&oversights->is_read, g_hash_table_unref);
}

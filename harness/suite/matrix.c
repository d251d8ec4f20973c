#include "suite/matrix.h"

#include "suite/axis.h"
#include "suite/case_id.h"
#include "support/limits.h"

#include "suite/exclusions.h"
#include <string.h>

typedef struct {
    const Group *group;

    GHashTable *seen; /* NULL without `include`, since one matrix repeats no id */
    MatrixVisitor *visit;
    void *context;
} Expansion;

/* An `exclude` rule costs the sum of its axes, where a matrix costs their product. */
static bool count_one(const Node *matrix, bool is_rule, uint64_t *total, GError **error)
{
    uint64_t cases = 1;
    for (size_t i = 0; i < matrix->count; i++) {
        uint64_t values = 0;
        if (!axis_count(node_value(matrix, i), &values, error))
            return false;
        cases = is_rule ? cases + values : cases * values;
        if (*total + cases > MAX_CASES)
            return node_fail(error, node_value(matrix, i),
                             "the suite has more than the limit of %d cases", MAX_CASES);
    }
    *total += cases;
    return true;
}

static bool unknown_parameter(const Node *matrix, const Node *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; matrix && i < matrix->count; i++)
        g_ptr_array_add(names, (void *)node_key(matrix, i)->text);
    return node_unknown(error, name, "parameter", name->text, names);
}

static bool check_rule(const Node *group, const Node *rule, GError **error)
{
    const Node *matrix = node_get(group, "matrix");
    for (size_t i = 0; i < rule->count; i++) {
        if (!node_get(matrix, node_key(rule, i)->text))
            return unknown_parameter(matrix, node_key(rule, i), error);
    }
    return rule->count > 0 || node_fail(error, rule, "an empty rule would exclude every case");
}

bool matrix_count(const Node *node, uint64_t *total, GError **error)
{
    const Node *matrix = node_get(node, "matrix");
    const Node *include = node_get(node, "include");
    const Node *exclude = node_get(node, "exclude");
    bool ok = !matrix || count_one(matrix, false, total, error);

    for (size_t i = 0; ok && i < node_length(include); i++)
        ok = count_one(include->items[i], false, total, error);
    for (size_t i = 0; ok && i < node_length(exclude); i++)
        ok = check_rule(node, exclude->items[i], error) &&
             count_one(exclude->items[i], true, total, error);
    return ok;
}

static bool rule_matches(const Node *rule, const GArray *parameters)
{
    for (size_t i = 0; i < rule->count; i++) {
        const char *value = parameter_find(parameters, node_key(rule, i)->text);
        g_autoptr(GPtrArray) values = axis_values(node_value(rule, i));
        if (!value || !g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL))
            return false;
    }
    return true;
}

bool matrix_excludes(const Group *group, const GArray *parameters)
{
    const Node *rules = node_get(group->node, "exclude");
    for (size_t i = 0; i < node_length(rules); i++) {
        if (rule_matches(rules->items[i], parameters))
            return true;
    }
    return false;
}

static void clear_axis(void *axis)
{
    g_ptr_array_unref(((Axis *)axis)->values);
}

/* The axes of `matrix`, those that `order` has coming first, so that a case has one id. */
static GArray *read_axes(const Node *matrix, const Node *order)
{
    GArray *axes = g_array_new(FALSE, FALSE, sizeof(Axis));
    g_array_set_clear_func(axes, clear_axis);

    size_t ordered = order ? order->count : 0;
    for (size_t i = 0; matrix && i < ordered + matrix->count; i++) {
        const char *name = (i < ordered ? node_key(order, i) : node_key(matrix, i - ordered))->text;
        const Node *values = node_get(matrix, name);
        if (values && (i < ordered || !node_get(order, name))) {
            Axis axis = {name, axis_values(values), 0};
            g_array_append_val(axes, axis);
        }
    }
    return axes;
}

static bool next_combination(GArray *axes)
{
    for (guint i = axes->len; i-- > 0;) {
        Axis *axis = &g_array_index(axes, Axis, i);
        if (++axis->at < axis->values->len)
            return true;
        axis->at = 0;
    }
    return false;
}

static size_t longest_id(const Group *group, const GArray *axes)
{
    size_t size = strlen(group->suite->name) + strlen("/") + strlen(group->name);

    for (guint i = 0; i < axes->len; i++) {
        const Axis *axis = &g_array_index(axes, Axis, i);
        size_t longest = 0;
        for (guint k = 0; k < axis->values->len; k++)
            longest = MAX(longest, case_id_value_size(axis->values->pdata[k]));
        size += strlen(",=") + strlen(axis->name) + longest;
    }
    return size;
}

static bool expand_one(const Expansion *expansion, const Node *matrix, GError **error)
{
    const Group *group = expansion->group;
    const Node *main_matrix = node_get(group->node, "matrix");
    g_autoptr(GArray) axes = read_axes(matrix, main_matrix);
    g_autoptr(GArray) parameters = g_array_new(FALSE, FALSE, sizeof(Parameter));
    g_array_set_size(parameters, axes->len);
    if (longest_id(group, axes) > MAX_ID_BYTES)
        return node_fail(error, matrix, "a case id is longer than the limit of %d bytes",
                         MAX_ID_BYTES);

    g_autoptr(Exclusions) exclusions =
        exclusions_new(matrix == main_matrix ? node_get(group->node, "exclude") : NULL, axes);
    do {
        for (guint i = 0; i < axes->len; i++) {
            const Axis *axis = &g_array_index(axes, Axis, i);
            g_array_index(parameters, Parameter, i) =
                (Parameter){axis->name, axis->values->pdata[axis->at]};
        }
        if (exclusions_match(exclusions))
            continue;
        g_autofree char *id = case_id_format(group->suite->name, group->name, parameters);
        bool is_new = !expansion->seen || g_hash_table_add(expansion->seen, g_strdup(id));
        if (is_new && !expansion->visit(expansion->context, group, id))
            return false;
    } while (next_combination(axes));
    return true;
}

bool matrix_visit(const Group *group, MatrixVisitor *visit, void *context, GError **error)
{
    const Node *matrix = node_get(group->node, "matrix");
    const Node *include = node_get(group->node, "include");

    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Expansion expansion = {group, include ? seen : NULL, visit, context};

    bool ok = (!matrix && include) || expand_one(&expansion, matrix, error);
    for (size_t i = 0; ok && i < node_length(include); i++)
        ok = expand_one(&expansion, include->items[i], error);
    return ok;
}

static bool collect(void *ids, G_GNUC_UNUSED const Group *group, const char *id)
{
    g_ptr_array_add(ids, g_strdup(id));
    return true;
}

GPtrArray *matrix_expand(const Group *group, GError **error)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    return matrix_visit(group, collect, ids, error) ? g_steal_pointer(&ids) : NULL;
}

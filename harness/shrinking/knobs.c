#include "shrinking/knobs.h"

#include "suite/axis.h"
#include "suite/case_id.h"

#include <inttypes.h>
#include <string.h>

enum {
    EVERY_VALUE_TO = 9
};

static bool asks_no_more(const Group *other, const Group *group)
{
    const Node *theirs = node_get(other->node, "property");
    const Node *ours = node_get(group->node, "property");
    size_t shared = 0;

    for (size_t i = 0; i < node_length(theirs); i++) {
        for (size_t k = 0; k < node_length(ours); k++)
            shared += strcmp(node_item(theirs, i)->text, node_item(ours, k)->text) == 0;
    }
    return !other->variant && shared >= node_length(theirs);
}

/* The built-in tables are written so that the same steps mean the same contract. In a user's,
 * nothing that defines a case may differ. */
bool shares_contract(const Group *other, const Group *group)
{
    static const char *const keys[] = {"steps", "source",  "options",    "defaults",
                                       "let",   "buffers", "check",      "assert",
                                       "where", "needs",   "own-options"};
    size_t count = group->suite->origin == EMBEDDED ? 1 : G_N_ELEMENTS(keys);

    for (size_t i = 0; i < count; i++) {
        if (group_get(other, keys[i]) != group_get(group, keys[i]))
            return false;
    }
    return other == group || asks_no_more(other, group);
}

/* As the planner looks it up: a group's let hides its suite's default. */
static const char *default_of(const Group *group, const char *name)
{
    const Node *own = node_get(node_get(group->node, "defaults"), name);
    bool hidden = node_get(node_get(group->node, "let"), name) != NULL;
    const Node *node = own || hidden ? own : group_entry(group, "defaults", name);
    return node ? node->text : NULL;
}

static void add_values(const Group *group, const char *name, GPtrArray *values)
{
    const Node *include = node_get(group->node, "include");
    const Node *matrix = node_get(group->node, "matrix");
    const char *fallback = default_of(group, name);

    for (size_t i = 0; i <= node_length(include); i++) {
        const Node *table = i ? node_item(include, i - 1) : matrix;
        const Node *axis = node_get(table, name);
        if (axis)
            g_ptr_array_extend_and_steal(values, axis_values(axis));
        else if (fallback && (table || !include))
            g_ptr_array_add(values, g_strdup(fallback));
    }
}

static void infer_rule(Knob *knob)
{
    uint64_t all_bits = 0;

    knob->numeric = knob->powers_of_two = true;
    for (guint i = 0; i < knob->used->len && knob->numeric; i++) {
        guint64 number = 0;
        knob->numeric =
            g_ascii_string_to_unsigned(knob->used->pdata[i], 10, 0, INT64_MAX, &number, NULL);
        knob->has_zero = knob->has_zero || number == 0;
        knob->powers_of_two = knob->powers_of_two && (number & (number - 1)) == 0;
        all_bits |= number;
    }
    knob->factor = all_bits ? all_bits & (0 - all_bits) : 1;
}

static void knob_free(void *data)
{
    Knob *knob = data;
    g_ptr_array_unref(knob->listed);
    g_ptr_array_unref(knob->used);
    g_free(knob);
}

static Knob *knob_new(const Group *group, const char *name, const char *fallback)
{
    const GPtrArray *groups = group->suite->groups;
    Knob *knob = g_new(Knob, 1);
    *knob = (Knob){
        .name = name,
        .fallback = fallback,
        .listed = g_ptr_array_new_with_free_func(g_free),
        .used = g_ptr_array_new_with_free_func(g_free),
    };

    add_values(group, name, knob->listed);
    for (guint i = 0; i < groups->len; i++) {
        if (shares_contract(groups->pdata[i], group))
            add_values(groups->pdata[i], name, knob->used);
    }
    axis_drop_repeats(knob->listed);
    axis_drop_repeats(knob->used);
    infer_rule(knob);
    return knob;
}

GPtrArray *knobs_find(const Plan *plan, bool trusting)
{
    const Group *group = plan->group;
    const GArray *parameters = plan->parameters;
    GPtrArray *knobs = g_ptr_array_new_with_free_func(knob_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (guint i = 0; i < parameters->len; i++)
        g_ptr_array_add(knobs, knob_new(group, g_array_index(parameters, Parameter, i).name, NULL));

    group_add_names(group, "defaults", names);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        guint first = 0;
        g_ptr_array_find_with_equal_func(names, name, g_str_equal, &first);
        if (first < i || parameter_find(parameters, name) || !default_of(group, name))
            continue;
        Knob *knob = knob_new(group, name, default_of(group, name));
        if (trusting || knob->used->len > 1)
            g_ptr_array_add(knobs, knob);
        else
            knob_free(knob);
    }
    return knobs;
}

static bool allows(const Knob *knob, uint64_t number)
{
    if (number == 0)
        return knob->has_zero;
    return number % knob->factor == 0 && (!knob->powers_of_two || (number & (number - 1)) == 0);
}

static int by_number(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static GArray *make_ladder(uint64_t top)
{
    GArray *rungs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (uint64_t number = 0; number <= EVERY_VALUE_TO; number++)
        g_array_append_val(rungs, number);
    for (uint64_t power = 1; power < top; power *= 2) {
        const uint64_t near[] = {power - 1, power, power + 1, top - power};
        g_array_append_vals(rungs, near, G_N_ELEMENTS(near));
    }
    g_array_sort(rungs, by_number);
    return rungs;
}

GPtrArray *knob_choices(const Knob *knob, const char *value)
{
    if (!knob->numeric)
        return g_ptr_array_ref(knob->used);

    uint64_t top = g_ascii_strtoull(value, NULL, 10) / knob->factor;
    g_autoptr(GArray) rungs = make_ladder(top);
    GPtrArray *choices = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < rungs->len; i++) {
        uint64_t rung = g_array_index(rungs, uint64_t, i);
        if (rung < top && allows(knob, rung * knob->factor))
            g_ptr_array_add(choices, g_strdup_printf("%" PRIu64, rung * knob->factor));
    }
    axis_drop_repeats(choices);
    return choices;
}

char *knob_half(const Knob *knob, const char *value)
{
    uint64_t half = g_ascii_strtoull(value, NULL, 10) / 2 / knob->factor * knob->factor;
    return knob->numeric && half && allows(knob, half) ? g_strdup_printf("%" PRIu64, half) : NULL;
}

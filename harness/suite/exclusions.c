/* Rules that name the same axes share a table, with a mark for each combination of those axes. */
#include "suite/exclusions.h"

#include <string.h>

struct Exclusions {
    const GArray *axes;
    GPtrArray *places;  /* for each axis, its values to their place plus one */
    GHashTable *tables; /* keyed by a text with 'y' for each axis that the rules name */
};

static const Axis *axis_at(const Exclusions *exclusions, size_t i)
{
    return &g_array_index(exclusions->axes, Axis, i);
}

/* Marks each combination of the rule's values. `chosen` has their places for each axis. */
static void mark(const Exclusions *exclusions, const GPtrArray *chosen, size_t axis, size_t cell,
                 guint8 *table)
{
    while (axis < chosen->len && !chosen->pdata[axis])
        axis++;
    if (axis == chosen->len) {
        table[cell / 8] |= 1U << cell % 8;
        return;
    }
    const GPtrArray *places = chosen->pdata[axis];
    for (guint i = 0; i < places->len; i++)
        mark(exclusions, chosen, axis + 1,
             cell * axis_at(exclusions, axis)->values->len + GPOINTER_TO_UINT(places->pdata[i]) - 1,
             table);
}

static void free_places(void *places)
{
    if (places)
        g_ptr_array_unref(places);
}

static void add_rule(Exclusions *exclusions, const Node *rule)
{
    g_autofree char *key = g_strnfill(exclusions->axes->len, 'n');
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func(free_places);
    size_t cells = 1;

    g_ptr_array_set_size(chosen, (int)exclusions->axes->len);
    for (guint i = 0; i < chosen->len; i++) {
        const Node *named = node_get(rule, axis_at(exclusions, i)->name);
        if (!named)
            continue;
        g_autoptr(GPtrArray) values = axis_values(named);
        chosen->pdata[i] = g_ptr_array_new();
        for (guint k = 0; k < values->len; k++) {
            void *place = g_hash_table_lookup(exclusions->places->pdata[i], values->pdata[k]);
            if (place)
                g_ptr_array_add(chosen->pdata[i], place);
        }
        key[i] = 'y';
        cells *= axis_at(exclusions, i)->values->len;
    }
    if (!g_hash_table_contains(exclusions->tables, key))
        g_hash_table_insert(exclusions->tables, g_strdup(key), g_malloc0(cells / 8 + 1));
    mark(exclusions, chosen, 0, 0, g_hash_table_lookup(exclusions->tables, key));
}

Exclusions *exclusions_new(const Node *rules, const GArray *axes)
{
    Exclusions *exclusions = g_new(Exclusions, 1);
    *exclusions =
        (Exclusions){axes, g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};

    for (guint i = 0; rules && i < axes->len; i++) {
        const GPtrArray *values = axis_at(exclusions, i)->values;
        GHashTable *places = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint k = 0; k < values->len; k++)
            g_hash_table_insert(places, values->pdata[k], GUINT_TO_POINTER(k + 1));
        g_ptr_array_add(exclusions->places, places);
    }
    for (size_t i = 0; i < node_length(rules); i++)
        add_rule(exclusions, rules->items[i]);
    return exclusions;
}

void exclusions_free(Exclusions *exclusions)
{
    g_ptr_array_unref(exclusions->places);
    g_hash_table_unref(exclusions->tables);
    g_free(exclusions);
}

bool exclusions_match(const Exclusions *exclusions)
{
    GHashTableIter tables;
    void *key = NULL;
    void *table = NULL;

    for (g_hash_table_iter_init(&tables, exclusions->tables);
         g_hash_table_iter_next(&tables, &key, &table);) {
        size_t cell = 0;
        for (guint i = 0; i < exclusions->axes->len; i++) {
            const Axis *axis = axis_at(exclusions, i);
            cell = ((const char *)key)[i] == 'y' ? cell * axis->values->len + axis->at : cell;
        }
        if (((const guint8 *)table)[cell / 8] >> cell % 8 & 1)
            return true;
    }
    return false;
}

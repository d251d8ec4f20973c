#include "suite/axis.h"

#include "suite/expr.h"
#include "support/limits.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    int64_t from, to, step, times, around;
} Range;

static bool is_dotted_range(const char *text, Range *range)
{
    const char *dots = strstr(text, "..");
    g_autofree char *from = dots ? g_strndup(text, (size_t)(dots - text)) : NULL;
    return dots && expr_constant(from, &range->from) && expr_constant(dots + 2, &range->to);
}

static bool read_constant(const Node *map, const char *key, int64_t least, int64_t most,
                          int64_t *number, GError **error)
{
    const Node *node = node_get(map, key);
    if (node && !expr_constant(node->text, number))
        return node_fail(error, node, "'%s' must be a constant that fits 64 bits", key);
    return !node || (*number >= least && *number <= most) ||
           node_fail(error, node, "'%s' must be from %" PRId64 " to %" PRId64, key, least, most);
}

/* Leaves `range->step` 0 if the node is a single value. */
static bool read_range(const Node *node, Range *range, GError **error)
{
    const int64_t far = INT64_MAX - MAX_CASES; /* leaves room for `around` */

    *range = (Range){.step = 1};
    if (node->kind == NODE_SCALAR && !is_dotted_range(node->text, range)) {
        *range = (Range){0};
        return true;
    }
    if (node_get(node, "step") && node_get(node, "times"))
        return node_fail(error, node, "a range has 'step' or 'times', not both");
    return read_constant(node, "times", 2, far, &range->times, error) &&
           read_constant(node, "step", 1, far, &range->step, error) &&
           read_constant(node, "from", range->times ? 1 : -far, far, &range->from, error) &&
           read_constant(node, "to", -far, far, &range->to, error) &&
           read_constant(node, "around", 0, MAX_CASES, &range->around, error) &&
           (range->from <= range->to ||
            node_fail(error, node, "the range is empty: it starts above its end"));
}

static bool advance(const Range *range, int64_t *value)
{
    bool overflow = range->times ? __builtin_mul_overflow(*value, range->times, value)
                                 : __builtin_add_overflow(*value, range->step, value);
    return !overflow && *value <= range->to;
}

bool axis_count(const Node *axis, uint64_t *count, GError **error)
{
    if (axis->kind == NODE_LIST) {
        for (size_t i = 0; i < axis->count && *count <= MAX_CASES; i++) {
            if (!axis_count(axis->items[i], count, error))
                return false;
        }
        return axis->count > 0 || node_fail(error, axis, "the list has no values");
    }

    Range range;
    if (!read_range(axis, &range, error))
        return false;
    int64_t value = range.from;
    do {
        *count += 1 + 2 * (uint64_t)range.around;
    } while (range.step && *count <= MAX_CASES && advance(&range, &value));
    return true;
}

/* `1 << 4` and `0x10` are spelt 16 in an id. */
static char *spelling(const char *text)
{
    int64_t number = 0;
    bool computed = value_of_text(text).kind == VALUE_TEXT && expr_constant(text, &number);
    return computed ? g_strdup_printf("%" PRId64, number) : g_strdup(text);
}

static void add_values(const Node *axis, GPtrArray *values)
{
    if (axis->kind == NODE_LIST) {
        for (size_t i = 0; i < axis->count; i++)
            add_values(axis->items[i], values);
        return;
    }

    Range range;
    read_range(axis, &range, NULL);
    if (!range.step) {
        g_ptr_array_add(values, spelling(axis->text));
        return;
    }
    int64_t value = range.from;
    do {
        for (int64_t away = -range.around; away <= range.around; away++)
            g_ptr_array_add(values, g_strdup_printf("%" PRId64, value + away));
    } while (advance(&range, &value));
}

void axis_drop_repeats(GPtrArray *values)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    gsize count = 0;
    g_autofree char **all = (char **)g_ptr_array_steal(values, &count);

    for (gsize i = 0; i < count; i++) {
        if (g_hash_table_contains(seen, all[i])) {
            g_free(all[i]);
            continue;
        }
        g_hash_table_add(seen, all[i]);
        g_ptr_array_add(values, all[i]);
    }
}

GPtrArray *axis_values(const Node *axis)
{
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    add_values(axis, values);
    axis_drop_repeats(values);
    return values;
}

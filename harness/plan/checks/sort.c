/* `sort`, and `top-k`, which is the start of a sort. */
#include "plan/checks/oracle.h"

#include <inttypes.h>

static const char *const orders[] = {"ascending", "descending", NULL};
static const char *const nan_rules[] = {"any", "last", "first", NULL};

static const Member members[] = {MEMBER(Sort, keys),
                                 MEMBER(Sort, values),
                                 MEMBER(Sort, sorted_keys),
                                 MEMBER(Sort, sorted_values),
                                 MEMBER(Sort, has_sorted_keys),
                                 MEMBER(Sort, has_values),
                                 MEMBER(Sort, argsort),
                                 MEMBER(Sort, first_index),
                                 MEMBER(Sort, descending),
                                 MEMBER(Sort, stable),
                                 MEMBER(Sort, any_order),
                                 MEMBER(Sort, nan_first),
                                 MEMBER(Sort, nan_last),
                                 MEMBER(Sort, shift),
                                 MEMBER(Sort, bits),
                                 {0}};

/* The keys that name the outputs. Those of a top-k may be shorter than the input. */
typedef struct {
    const char *keys, *values;
    bool may_be_shorter;
} Outputs;

static View plan_output(Planner *planner, const Node *node, const Sort *sort, Outputs outputs)
{
    View view = planner_output(planner, node);
    View shape = sort->keys;

    if (outputs.may_be_shorter)
        shape.length =
            sort->sorted_keys.type ? sort->sorted_keys.length : MIN(view.length, sort->keys.length);
    planner_same_shape(planner, node, &shape, &view);
    return view;
}

static void plan_indices(Planner *planner, const Node *node, Sort *sort, Outputs outputs)
{
    const Node *indices = node_get(node, "indices");
    sort->argsort = true;
    sort->first_index =
        (uint64_t)planner_number(planner, node_get(node, "first-index"), 0, INT32_MAX, 0);
    sort->sorted_values = plan_output(planner, indices, sort, outputs);

    const Type *type = sort->sorted_values.type;
    uint64_t end = sort->keys.length + sort->first_index;
    planner_require(planner, type->precision == 64 || end <= UINT64_C(1) << type->precision,
                    indices, "%s cannot tell %" PRIu64 " positions apart", type->name, end);
}

static void plan_views(Planner *planner, const Node *node, Sort *sort, Outputs outputs)
{
    const Node *keys = node_get(node, "keys");
    const Node *values = node_get(node, "values");
    const Node *indices = node_get(node, "indices");
    const Node *sorted_keys = node_get(node, outputs.keys);
    const Node *sorted_values = node_get(node, outputs.values);

    planner_require(planner, !values || !indices, node, "expected 'values' or 'indices', not both");
    planner_require(planner, values || !sorted_values, sorted_values, "this needs 'values'");
    sort->keys = planner_input(planner, keys);
    sort->has_values = values || indices;
    sort->has_sorted_keys = sorted_keys || !indices;
    if (sort->has_sorted_keys) {
        const Node *result = sorted_keys ? sorted_keys : keys;
        sort->sorted_keys = plan_output(planner, result, sort, outputs);
        planner_same_type(planner, result, &sort->keys, &sort->sorted_keys);
    }
    if (indices)
        plan_indices(planner, node, sort, outputs);
    if (values) {
        const Node *result = sorted_values ? sorted_values : values;
        sort->values = planner_input(planner, values);
        planner_same_shape(planner, values, &sort->keys, &sort->values);
        sort->sorted_values = plan_output(planner, result, sort, outputs);
        planner_same_type(planner, result, &sort->values, &sort->sorted_values);
    }
}

static void plan_order(Planner *planner, const Node *node, Sort *sort, bool descends_by_default)
{
    const Node *order = node_get(node, "order");
    size_t nan_rule = planner_word(planner, node_get(node, "nan"), nan_rules);

    sort->descending = order ? planner_word(planner, order, orders) == 1 : descends_by_default;
    sort->nan_last = nan_rule == 1;
    sort->nan_first = nan_rule == 2;
    sort->stable = planner_flag(planner, node_get(node, "stable"), false);
}

static void plan(Planner *planner, const Node *node)
{
    const Node *shift = node_get(node, "shift");
    Sort *sort = PLANNER_NEW(planner, Sort, 1);

    plan_views(planner, node, sort, (Outputs){"sorted-keys", "sorted-values", false});
    plan_order(planner, node, sort, false);

    int64_t width = INT64_C(8) * sort->keys.type->size;
    sort->shift = (unsigned)planner_number(planner, shift, 0, width - 1, 0);
    width -= sort->shift;
    sort->bits =
        (unsigned)planner_number(planner, node_get(node, "bits"), 1, width, shift ? width : 0);
    PLAN_CHECK(planner, judge_sort, Sort, members, sort);
}

static const Field fields[] = {
    {"keys", &shape_view, "the keys before the first step", true},
    {"values", &shape_view, "values that move with them", false},
    {"indices", &shape_view, "gets each sorted key's old position; the keys stay", false},
    {"first-index", &shape_expression, "what positions count from; 0 by default", false},
    {"sorted-keys", &shape_view, "where the keys end up; by default in place", false},
    {"sorted-values", &shape_view, "where the values end up; by default in place", false},
    {"order", &(const Shape){.scalar = SCALAR_TEXT, .words = orders}, "ascending by default",
     false},
    {"stable", &shape_expression, "true if equal keys must keep their order", false},
    {"nan", &(const Shape){.scalar = SCALAR_TEXT, .words = nan_rules},
     "where NaN keys go; by default a slice with one need only keep its pairs", false},
    {"shift", &shape_expression, "sorts on the unsigned digit that starts at this bit", false},
    {"bits", &shape_expression, "the width of that digit", false},
    {0},
};

const Oracle oracle_sort = {
    {"sort", &(const Shape){.fields = fields}, "is in order, with its pairs preserved", false},
    plan};

static void plan_top_k(Planner *planner, const Node *node)
{
    const Node *values = node_get(node, "values");
    Sort *sort = PLANNER_NEW(planner, Sort, 1);

    planner_require(planner, node_get(node, "top-keys") || node_get(node, "indices"), node,
                    "expected 'top-keys', 'indices' or both");
    planner_require(planner, !values || node_get(node, "top-values"), values,
                    "this needs 'top-values'");
    plan_views(planner, node, sort, (Outputs){"top-keys", "top-values", true});
    plan_order(planner, node, sort, true);
    sort->any_order = !planner_flag(planner, node_get(node, "sorted"), true);
    PLAN_CHECK(planner, judge_top_k, Sort, members, sort);
}

static const Field top_k_fields[] = {
    {"keys", &shape_view, "the keys before the first step", true},
    {"top-keys", &shape_view, "gets the chosen keys; the length of a slice is k", false},
    {"indices", &shape_view, "gets each chosen key's position in its slice", false},
    {"first-index", &shape_expression, "what positions count from; 0 by default", false},
    {"values", &shape_view, "values that go with the keys", false},
    {"top-values", &shape_view, "gets the chosen keys' values", false},
    {"order", &(const Shape){.scalar = SCALAR_TEXT, .words = orders},
     "descending, the default, takes the greatest keys, and ascending the least", false},
    {"sorted", &shape_expression, "false if the chosen keys may come in any order", false},
    {"stable", &shape_expression, "true if the earlier of two equal keys must come first", false},
    {"nan", &(const Shape){.scalar = SCALAR_TEXT, .words = nan_rules},
     "where NaN keys rank; by default any keys may be taken from a slice with one", false},
    {0},
};

const Oracle oracle_top_k = {{"top-k", &(const Shape){.fields = top_k_fields},
                              "has the greatest or least keys of each slice", false},
                             plan_top_k};

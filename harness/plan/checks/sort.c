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
                                 MEMBER(Sort, nan_first),
                                 MEMBER(Sort, nan_last),
                                 MEMBER(Sort, shift),
                                 MEMBER(Sort, bits),
                                 {0}};

static View plan_result(Planner *planner, const Node *node, const View *input)
{
    View view = planner_output(planner, node);
    planner_same_shape(planner, node, input, &view);
    planner_same_type(planner, node, input, &view);
    return view;
}

static void plan_indices(Planner *planner, const Node *node, Sort *sort)
{
    const Node *indices = node_get(node, "indices");
    sort->argsort = true;
    sort->first_index =
        (uint64_t)planner_number(planner, node_get(node, "first-index"), 0, INT32_MAX, 0);
    sort->sorted_values = planner_output(planner, indices);
    planner_same_shape(planner, indices, &sort->keys, &sort->sorted_values);

    const Type *type = sort->sorted_values.type;
    uint64_t end = sort->keys.length + sort->first_index;
    planner_require(planner, type->precision == 64 || end <= UINT64_C(1) << type->precision,
                    indices, "%s cannot tell %" PRIu64 " positions apart", type->name, end);
}

static void plan_views(Planner *planner, const Node *node, Sort *sort)
{
    const Node *keys = node_get(node, "keys");
    const Node *values = node_get(node, "values");
    const Node *indices = node_get(node, "indices");
    const Node *sorted_keys = node_get(node, "sorted-keys");
    const Node *sorted_values = node_get(node, "sorted-values");

    planner_require(planner, !values || !indices, node, "expected 'values' or 'indices', not both");
    planner_require(planner, values || !sorted_values, sorted_values, "this needs 'values'");
    sort->keys = planner_input(planner, keys);
    sort->has_values = values || indices;
    sort->has_sorted_keys = sorted_keys || !indices;
    if (sort->has_sorted_keys)
        sort->sorted_keys = plan_result(planner, sorted_keys ? sorted_keys : keys, &sort->keys);
    if (indices)
        plan_indices(planner, node, sort);
    if (values) {
        sort->values = planner_input(planner, values);
        planner_same_shape(planner, values, &sort->keys, &sort->values);
        sort->sorted_values =
            plan_result(planner, sorted_values ? sorted_values : values, &sort->values);
    }
}

static void plan(Planner *planner, const Node *node)
{
    const Node *shift = node_get(node, "shift");
    Sort *sort = PLANNER_NEW(planner, Sort, 1);

    plan_views(planner, node, sort);
    sort->descending = planner_word(planner, node_get(node, "order"), orders) == 1;
    size_t nan_rule = planner_word(planner, node_get(node, "nan"), nan_rules);
    sort->nan_last = nan_rule == 1;
    sort->nan_first = nan_rule == 2;
    sort->stable = planner_flag(planner, node_get(node, "stable"), false);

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

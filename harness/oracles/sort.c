/* `sort`: each slice is in order, has the pairs it had bit for bit, and perhaps is stable. */
#include "oracles/sort.h"

#include "plan/format.h"

#include <inttypes.h>

enum {
    LONG_SLICE = 1 << 18,  /* from here, a slice is screened first */
    FAR_TOO_LONG = 1 << 26 /* from here, it is only screened */
};

static const char *const orders[] = {"ascending", "descending", NULL};
static const char *const nan_rules[] = {"any", "last", "first", NULL};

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
    sort->first_index = planner_number(planner, node_get(node, "first-index"), 0, INT32_MAX, 0);
    sort->sorted_values = planner_output(planner, indices);
    planner_same_shape(planner, indices, &sort->keys, &sort->sorted_values);

    const Type *type = sort->sorted_values.type;
    uint64_t end = sort->keys.length + (uint64_t)sort->first_index;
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

static const void *plan(Planner *planner, const Node *node)
{
    const Node *shift = node_get(node, "shift");
    Sort *sort = PLANNER_NEW(planner, Sort, 1);

    plan_views(planner, node, sort);
    sort->descending = planner_word(planner, node_get(node, "order"), orders) == 1;
    sort->nan = (NanRule)planner_word(planner, node_get(node, "nan"), nan_rules);
    sort->stable = planner_flag(planner, node_get(node, "stable"), false);

    int64_t width = INT64_C(8) * sort->keys.type->size;
    sort->shift = (unsigned)planner_number(planner, shift, 0, width - 1, 0);
    width -= sort->shift;
    sort->bits =
        (unsigned)planner_number(planner, node_get(node, "bits"), 1, width, shift ? width : 0);
    return sort;
}

static SortSlice take_slice(const Sort *sort, const Evidence *evidence, uint64_t slice)
{
    const View *sorted_keys = &sort->sorted_keys;
    const View *sorted_values = &sort->sorted_values;
    SortSlice subject = {
        .sort = sort,
        .slice = slice,
        .length = sort->keys.length,
        .keys = view_slice(&sort->keys, evidence->before[sort->keys.buffer], slice),
        .values = view_slice(&sort->values, evidence->before[sort->values.buffer], slice),
        .sorted_keys = view_slice(sorted_keys, evidence->after[sorted_keys->buffer], slice),
        .sorted_values = view_slice(sorted_values, evidence->after[sorted_values->buffer], slice),
    };
    bool nan_frees =
        sort->nan == NAN_ANYWHERE && !sort->bits && sort->keys.type->kind == TYPE_FLOAT;
    for (uint64_t i = 0; nan_frees && i < subject.length && !subject.unordered; i++)
        subject.unordered = type_is_nan(sort->keys.type, slice_at(&subject.keys, i));
    return subject;
}

static void judge(const void *settings, const Evidence *evidence, Outcome *outcome)
{
    const Sort *sort = settings;
    const View *keys = sort->has_sorted_keys ? &sort->sorted_keys : &sort->sorted_values;
    const View *values = sort->has_values ? &sort->sorted_values : keys;
    SortFaults faults = {mismatches_of(evidence, keys), mismatches_of(evidence, keys),
                         mismatches_of(evidence, values), mismatches_of(evidence, values)};

    for (uint64_t slice = 0; slice < sort->keys.slices; slice++) {
        SortSlice subject = take_slice(sort, evidence, slice);
        if (subject.length < FAR_TOO_LONG) {
            if (subject.length < LONG_SLICE || sort_judge_long(&subject, NULL) != SCREEN_RIGHT)
                sort_judge_exactly(&subject, &faults);
        } else if (sort_judge_long(&subject, &faults) == SCREEN_UNDECIDED) {
            outcome_stop(outcome, GAP_ERROR,
                         "in slices this long, only values that ascend show stability; "
                         "fill them with 'index'");
        }
    }

    g_autofree char *disorder = g_strdup_printf(
        "%s %s order", sort->has_sorted_keys ? "is not in" : "does not put the keys in",
        orders[sort->descending]);
    mismatches_report(&faults.lost_keys, outcome, KIND_MISMATCH,
                      sort->has_sorted_keys ? "has lost keys, or gained others"
                                            : "does not have each position once");
    mismatches_report(&faults.disorder, outcome, KIND_MISMATCH, disorder);
    mismatches_report(&faults.lost_values, outcome, KIND_MISMATCH,
                      "has values that are lost, doubled or parted from their keys");
    mismatches_report(&faults.instability, outcome, KIND_UNSTABLE,
                      "is sorted, but equal keys have changed places");
}

static void export(const void *settings, Export *out)
{
    const Sort *sort = settings;
    export_begin(out, "sort");
    export_view(out, "keys", &sort->keys);
    export_view(out, "values", sort->has_values && !sort->argsort ? &sort->values : NULL);
    export_view(out, "sorted_keys", sort->has_sorted_keys ? &sort->sorted_keys : NULL);
    export_view(out, "sorted_values", sort->has_values ? &sort->sorted_values : NULL);
    export_flag(out, "argsort", sort->argsort);
    export_number(out, "first_index", (uint64_t)sort->first_index);
    export_flag(out, "descending", sort->descending);
    export_flag(out, "stable", sort->stable);
    export_flag(out, "nan_first", sort->nan == NAN_FIRST);
    export_flag(out, "nan_last", sort->nan == NAN_LAST);
    export_number(out, "shift", sort->shift);
    export_number(out, "bits", sort->bits);
    export_end(out);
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
    plan,
    judge,
    export,
};

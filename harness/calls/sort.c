/* `call: {sort: ...}`: clvet_sort() for a plain vector, and otherwise clvet_sort_axis(). */
#include "calls/call.h"
#include "calls/library.h"
#include "plan/format.h"

#include <string.h>

typedef struct {
    Route route;
    View keys, values;
    bool has_values;
    unsigned axis;
    clvet_sort_options options;
} Sort;

/* In the order of clvet_sort_algorithm. */
static const char *const algorithms[] = {"auto", "local-bitonic", "global-bitonic", "radix", NULL};
static const char *const orders[] = {"ascending", "descending", NULL};

static void plan_views(Planner *planner, const Node *node, Sort *sort)
{
    const Node *values = node_get(node, "values");
    const Node *indices = node_get(node, "indices");
    const Node *second = values ? values : indices;
    const View *keys = &sort->keys;

    planner_require(planner, !values || !indices, node, "expected 'values' or 'indices', not both");
    sort->keys = library_plan_view(planner, node_get(node, "keys"));
    planner_require(planner, keys->dims < CLVET_MAX_RANK, node,
                    "libclvet takes slices in at most %d dimensions", CLVET_MAX_RANK - 1);
    sort->axis =
        (unsigned)planner_number(planner, node_get(node, "axis"), 0, keys->dims, keys->dims);
    sort->has_values = second != NULL;
    sort->options.argsort = indices != NULL;
    if (!second)
        return;
    sort->values = library_plan_view(planner, second);
    planner_same_shape(planner, second, keys, &sort->values);
    planner_require(planner,
                    sort->values.dims == keys->dims &&
                        memcmp(sort->values.sizes, keys->sizes, keys->dims * sizeof(uint64_t)) == 0,
                    second, "the keys and these must have the same sizes in 'slices'");
}

static const void *plan(Planner *planner, const Node *node)
{
    Sort *sort = PLANNER_NEW(planner, Sort, 1);
    clvet_sort_options *options = &sort->options;

    plan_views(planner, node, sort);
    sort->route = route_plan(planner, node);
    options->descending = planner_word(planner, node_get(node, "order"), orders) == 1;
    options->stable = planner_flag(planner, node_get(node, "stable"), false);
    options->algorithm =
        (clvet_sort_algorithm)planner_word(planner, node_get(node, "algorithm"), algorithms);
    options->fused = (unsigned)planner_number(planner, node_get(node, "fused"), 0, 16, 0);
    int64_t largest = planner_number(planner, node_get(node, "largest-key"), -1, INT64_MAX, -1);
    options->has_largest_key = largest >= 0;
    options->largest_key = (uint64_t)largest;

    /* So that a case is skipped if there is no room for a radix sort's second copy. */
    if (options->algorithm == CLVET_SORT_AUTO || options->algorithm == CLVET_SORT_RADIX)
        planner->plan->bytes +=
            view_count(&sort->keys) *
            (sort->keys.type->size + (sort->has_values ? sort->values.type->size : 0));
    return sort;
}

/* Puts the slice's own dimension among the others, at `axis`. */
static clvet_tensor tensor_of(const Execution *execution, const View *view, unsigned axis,
                              clvet_shape *shape)
{
    clvet_vector vector = library_vector(execution, view);
    clvet_tensor tensor = {vector.buffer, vector.type, vector.offset, {0}};

    shape->rank = view->dims + 1;
    shape->sizes[axis] = view->length;
    tensor.strides[axis] = (ptrdiff_t)view->stride;
    for (unsigned d = 0; d < view->dims; d++) {
        shape->sizes[d + (d >= axis)] = view->sizes[d];
        tensor.strides[d + (d >= axis)] = (ptrdiff_t)view->strides[d];
    }
    return tensor;
}

static bool run(const void *settings, Execution *execution)
{
    const Sort *sort = settings;
    const View *value_view = sort->has_values ? &sort->values : &sort->keys;
    clvet_call call;
    clvet_report report;
    if (!library_begin(execution, &sort->route, &call))
        return false;

    if (sort->keys.dims == 0 && sort->keys.stride == 1 && value_view->stride == 1) {
        clvet_vector keys = library_vector(execution, &sort->keys);
        clvet_vector values = library_vector(execution, value_view);
        clvet_sort(&call, sort->keys.length, &keys, sort->has_values ? &values : NULL,
                   &sort->options, &report);
    } else {
        clvet_shape shape = {0};
        clvet_tensor keys = tensor_of(execution, &sort->keys, sort->axis, &shape);
        clvet_tensor values = tensor_of(execution, value_view, sort->axis, &shape);
        clvet_sort_axis(&call, &shape, sort->axis, &keys, sort->has_values ? &values : NULL,
                        &sort->options, &report);
    }
    return library_end(execution, &sort->route, &report);
}

static const Field fields[] = {
    {"keys", &shape_view, "each slice is sorted in place", true},
    {"values", &shape_view, "values that move with the keys", false},
    {"indices", &shape_view, "gets each sorted key's old position", false},
    {"axis", &shape_expression, "the slice's place among the dimensions; last by default", false},
    {"order", &(const Shape){.scalar = SCALAR_TEXT, .words = orders}, "ascending by default",
     false},
    {"stable", &shape_expression, "true if equal keys must keep their order", false},
    {"largest-key", &shape_expression, "promises keys from 0 to this; -1 promises nothing", false},
    {"algorithm", &(const Shape){.scalar = SCALAR_TEXT, .words = algorithms}, "forces one", false},
    {"fused", &shape_expression, "elements an item holds in a bitonic sort; 0 lets it choose",
     false},
    {0},
};

const Call call_sort = {
    {"sort", &(const Shape){.fields = fields, .more_fields = route_fields},
     "sorts each slice with libclvet", false},
    plan,
    run,
};

#include "oracles/tolerance.h"

#include "core/poison.h"

#include <math.h>

const Field tolerance_fields[] = {
    {"abs", &shape_literal, "allows this difference", false},
    {"rel", &shape_literal, "allows this share of the expected value", false},
    {"ulp", &shape_expression, "allows so many steps between neighbouring values", false},
    {0},
};

static double plan_bound(Planner *planner, const Node *node)
{
    const Type *type = type_named("double");
    double bound = node ? (double)type_to_real(type, planner_literal(planner, node, type)) : 0;
    planner_require(planner, isfinite(bound) && bound >= 0, node,
                    "a tolerance must be finite and not negative");
    return bound;
}

Tolerance tolerance_plan(Planner *planner, const Node *node)
{
    Tolerance tolerance = {0};
    tolerance.absolute = plan_bound(planner, node_get(node, "abs"));
    tolerance.relative = plan_bound(planner, node_get(node, "rel"));
    tolerance.ulps = (uint64_t)planner_number(planner, node_get(node, "ulp"), 0, INT64_MAX, 0);
    return tolerance;
}

void tolerance_export(const Tolerance *tolerance, Export *out)
{
    export_real(out, "tolerance.absolute", tolerance->absolute);
    export_real(out, "tolerance.relative", tolerance->relative);
    export_number(out, "tolerance.ulps", tolerance->ulps);
}

bool tolerance_allows(const Tolerance *tolerance, const Type *type, uint64_t expected, uint64_t got)
{
    if (tolerance->bitwise)
        return expected == got;
    if (type_is_nan(type, expected) || type_is_nan(type, got))
        return type_is_nan(type, expected) && type_is_nan(type, got) && !poison_is_float(type, got);

    uint64_t a = type_rank(type, expected);
    uint64_t b = type_rank(type, got);
    if (a == b)
        return true;

    long double wanted = type_to_real(type, expected);
    long double difference = fabsl(wanted - type_to_real(type, got));
    return isfinite(difference) &&
           (MAX(a, b) - MIN(a, b) <= tolerance->ulps || difference <= tolerance->absolute ||
            difference <= tolerance->relative * fabsl(wanted));
}

void tolerance_compare(const Tolerance *tolerance, const View *wanted, const void *expected,
                       Mismatches *wrong)
{
    const View *view = wrong->view;

    for (uint64_t slice = 0; slice < view->slices; slice++) {
        Slice right = view_slice(wanted, expected, slice);
        Slice got = view_slice(view, wrong->evidence->after[view->buffer], slice);
        for (uint64_t i = 0; i < view->length; i++) {
            if (!tolerance_allows(tolerance, view->type, slice_at(&right, i), slice_at(&got, i)))
                mismatches_add(wrong, slice, i, slice_at(&right, i), NULL);
        }
    }
}

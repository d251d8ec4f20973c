#include "plan/checks/oracle.h"

#include <math.h>

const Field tolerance_fields[] = {
    {"abs", &shape_literal, "allows this difference", false},
    {"rel", &shape_literal, "allows this share of the expected value", false},
    {"ulp", &shape_expression, "allows so many steps between neighbouring values", false},
    {"ignore", &shape_content, "not 0 for each element that may hold anything", false},
    {"any-order", &shape_expression, "true if a slice's elements may come in any order", false},
    {0},
};

const Member comparison_members[] = {MEMBER(Comparison, output),
                                     MEMBER(Comparison, wanted),
                                     MEMBER(Comparison, tolerance.absolute),
                                     MEMBER(Comparison, tolerance.relative),
                                     MEMBER(Comparison, tolerance.ulps),
                                     MEMBER(Comparison, ignored),
                                     MEMBER(Comparison, any_order),
                                     {0}};

static double plan_bound(Planner *planner, const Node *node)
{
    const Type *type = &type_double;
    double bound = node ? (double)type_to_real(type, planner_literal(planner, node, type)) : 0;
    planner_require(planner, isfinite(bound) && bound >= 0, node,
                    "a tolerance must be finite and not negative");
    return bound;
}

View planner_expected(Planner *planner, const View *view, const Content *content)
{
    Expected expected = {content, view_packed(view)};
    expected.view.buffer = planner->plan->expected->len;
    g_array_append_val(planner->plan->expected, expected);
    return expected.view;
}

void comparison_plan(Planner *planner, const Node *node, Comparison *comparison)
{
    const Node *ignore = node_get(node, "ignore");
    View marks = comparison->output;

    comparison->tolerance.absolute = plan_bound(planner, node_get(node, "abs"));
    comparison->tolerance.relative = plan_bound(planner, node_get(node, "rel"));
    comparison->tolerance.ulps =
        (uint64_t)planner_number(planner, node_get(node, "ulp"), 0, INT64_MAX, 0);
    comparison->any_order = planner_flag(planner, node_get(node, "any-order"), false);
    planner_require(planner, !ignore || !comparison->any_order, ignore,
                    "'ignore' goes by place, so it cannot go with 'any-order'");
    marks.type = &type_uchar;
    if (ignore)
        comparison->ignored =
            planner_expected(planner, &marks, planner_content(planner, ignore, &marks));
}

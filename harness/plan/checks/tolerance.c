#include "plan/checks/oracle.h"

#include <math.h>

const Field tolerance_fields[] = {
    {"abs", &shape_literal, "allows this difference", false},
    {"rel", &shape_literal, "allows this share of the expected value", false},
    {"ulp", &shape_expression, "allows so many steps between neighbouring values", false},
    {0},
};

const Member comparison_members[] = {MEMBER(Comparison, output),
                                     MEMBER(Comparison, wanted),
                                     MEMBER(Comparison, tolerance.absolute),
                                     MEMBER(Comparison, tolerance.relative),
                                     MEMBER(Comparison, tolerance.ulps),
                                     {0}};

static double plan_bound(Planner *planner, const Node *node)
{
    const Type *type = &type_double;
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

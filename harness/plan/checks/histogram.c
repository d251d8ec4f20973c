#include "plan/checks/oracle.h"

#include <inttypes.h>

static const Member members[] = {MEMBER(Histogram, input),
                                 MEMBER(Histogram, counts),
                                 MEMBER(Histogram, lowest),
                                 MEMBER(Histogram, width),
                                 MEMBER(Histogram, shift),
                                 MEMBER(Histogram, by_digit),
                                 {0}};

static void plan(Planner *planner, const Node *node)
{
    const Node *lowest = node_get(node, "lowest");
    const Node *width = node_get(node, "width");
    const Node *shift = node_get(node, "shift");
    Histogram *histogram = PLANNER_NEW(planner, Histogram, 1);

    histogram->input = planner_input(planner, node_get(node, "input"));
    histogram->counts = planner_output(planner, node_get(node, "counts"));
    const Type *type = histogram->input.type;
    histogram->lowest = type_rank(type, lowest ? planner_literal(planner, lowest, type) : 0);
    histogram->width = (uint64_t)planner_number(planner, width, 1, INT64_MAX, 1);
    histogram->shift = (unsigned)planner_number(planner, shift, 0, 8 * type->size - 1, 0);
    histogram->by_digit = shift != NULL;

    uint64_t bins = histogram->counts.length;
    planner_require(planner, type->kind != TYPE_FLOAT, node_get(node, "input"),
                    "the input must hold integers; a float's bin depends on how the kernel rounds, "
                    "so judge it with 'reference'");
    planner_require(planner, !shift || (!lowest && !width), node,
                    "bins go by 'shift', or by 'lowest' and 'width', not both");
    planner_require(planner, !shift || (bins && (bins & (bins - 1)) == 0), shift,
                    "a digit needs a power of two of bins, but there are %" PRIu64, bins);
    planner_require(planner, histogram->counts.slices == histogram->input.slices, node,
                    "the counts have %" PRIu64 " slices, but the input has %" PRIu64,
                    histogram->counts.slices, histogram->input.slices);
    PLAN_CHECK(planner, judge_histogram, Histogram, members, histogram);
}

static const Field fields[] = {
    {"input", &shape_view, "the integers to count", true},
    {"counts", &shape_view, "a count for each bin", true},
    {"lowest", &shape_literal, "the least value of the first bin; 0 by default", false},
    {"width", &shape_expression, "values in a bin; 1 by default", false},
    {"shift", &shape_expression, "bins go by the digit that starts at this bit", false},
    {0},
};

const Oracle oracle_histogram = {
    {"histogram", &(const Shape){.fields = fields}, "counts elements by bin", false}, plan};

/* `histogram`: each slice of counts has how many of its slice's integers fall in each bin. */
#include "oracles/mismatches.h"
#include "plan/format.h"

#include <inttypes.h>

typedef struct {
    View input, counts;
    uint64_t lowest; /* as a rank */
    uint64_t width;
    unsigned shift;
    bool by_digit;
} Histogram;

static const void *plan(Planner *planner, const Node *node)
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
    return histogram;
}

/* Past the last bin for an element that falls in none. */
static uint64_t bin_of(const Histogram *histogram, uint64_t bits)
{
    if (histogram->by_digit)
        return bits >> histogram->shift & (histogram->counts.length - 1);
    uint64_t rank = type_rank(histogram->input.type, bits);
    return rank < histogram->lowest ? UINT64_MAX : (rank - histogram->lowest) / histogram->width;
}

static void judge(const void *settings, const Evidence *evidence, Outcome *outcome)
{
    const Histogram *histogram = settings;
    const View *counts = &histogram->counts;
    Mismatches wrong = mismatches_of(evidence, counts);

    for (uint64_t slice = 0; slice < counts->slices; slice++) {
        Slice input =
            view_slice(&histogram->input, evidence->before[histogram->input.buffer], slice);
        Slice got = view_slice(counts, evidence->after[counts->buffer], slice);
        g_autofree int64_t *bins = g_new0(int64_t, counts->length);

        for (uint64_t i = 0; i < histogram->input.length; i++) {
            uint64_t bin = bin_of(histogram, slice_at(&input, i));
            if (bin < counts->length)
                bins[bin]++;
        }
        for (uint64_t bin = 0; bin < counts->length; bin++) {
            uint64_t expected = type_from_int(counts->type, bins[bin]);
            if (!type_holds(counts->type, bins[bin]))
                mismatches_add_text(&wrong, slice, bin, "a count too large for this type");
            else if (slice_at(&got, bin) != expected)
                mismatches_add(&wrong, slice, bin, expected, NULL);
        }
    }
    mismatches_report(&wrong, outcome, KIND_MISMATCH, "is not the input's histogram");
}

static void export(const void *settings, Export *out)
{
    const Histogram *histogram = settings;
    export_begin(out, "histogram");
    export_view(out, "input", &histogram->input);
    export_view(out, "counts", &histogram->counts);
    export_number(out, "lowest_rank", histogram->lowest);
    export_number(out, "width", histogram->width);
    export_flag(out, "by_digit", histogram->by_digit);
    export_number(out, "shift", histogram->shift);
    export_end(out);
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
    {"histogram", &(const Shape){.fields = fields}, "counts elements by bin", false},
    plan,
    judge,
    export,
};

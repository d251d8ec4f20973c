/* `reduce`: one result for each slice, or partial results that fold to it. */
#include "core/poison.h"
#include "oracles/fold.h"
#include "oracles/mismatches.h"
#include "plan/format.h"

#include <inttypes.h>

typedef struct {
    View input, factors;
    View output; /* for each slice of the input, an element, or a slice of partials */
    Op op;
    bool has_factors, partial;
} Reduce;

static const void *plan(Planner *planner, const Node *node)
{
    const Node *op = node_get(node, "op");
    const Node *result = node_get(node, "result");
    const Node *partials = node_get(node, "partials");
    const Node *times = node_get(node, "times");
    Reduce *reduce = PLANNER_NEW(planner, Reduce, 1);

    if (!planner_require(planner, !result != !partials, node,
                         "expected either 'result' or 'partials'"))
        return reduce;
    reduce->partial = partials != NULL;
    reduce->input = planner_input(planner, node_get(node, "input"));
    reduce->output = planner_output(planner, partials ? partials : result);
    reduce->op = fold_plan(planner, op, reduce->input.type, reduce->output.type);

    uint64_t outputs = partials ? reduce->output.slices : view_count(&reduce->output);
    planner_require(planner, outputs == reduce->input.slices, partials ? partials : result,
                    "expected %" PRIu64 " %s, one for each slice of the input, but got %" PRIu64,
                    reduce->input.slices, partials ? "slices" : "elements", outputs);
    if (times) {
        reduce->has_factors = true;
        reduce->factors = planner_input(planner, times);
        planner_require(planner, reduce->op == OP_SUM, times, "only a sum takes 'times'");
        fold_plan(planner, op, reduce->factors.type, reduce->output.type);
        planner_same_shape(planner, times, &reduce->input, &reduce->factors);
    }
    return reduce;
}

static Fold fold_input(const Reduce *reduce, const Evidence *evidence, uint64_t slice)
{
    Slice input = view_slice(&reduce->input, evidence->before[reduce->input.buffer], slice);
    Slice factors = view_slice(&reduce->factors, evidence->before[reduce->factors.buffer], slice);
    Fold fold = fold_start(reduce->op, reduce->output.type);

    for (uint64_t i = 0; i < reduce->input.length; i++) {
        if (reduce->has_factors)
            fold_add_product(&fold, input.type, slice_at(&input, i), factors.type,
                             slice_at(&factors, i));
        else
            fold_add(&fold, input.type, slice_at(&input, i));
    }
    return fold;
}

static void judge_result(const Reduce *reduce, const Fold *fold, uint64_t slice, Mismatches *wrong)
{
    const View *output = &reduce->output;
    uint64_t got =
        type_load(output->type, wrong->evidence->after[output->buffer], view_index(output, slice));
    if (!fold_allows(fold, got)) {
        g_autofree char *remark = fold_remark(fold, got);
        mismatches_add(wrong, slice / output->length, slice % output->length, fold_result(fold),
                       remark);
    }
}

/* The ranks among the partials of a min or max that are neither an input nor the identity. */
static GHashTable *find_strangers(const Reduce *reduce, const Evidence *evidence, uint64_t slice)
{
    GHashTable *strangers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    if (reduce->op != OP_MIN && reduce->op != OP_MAX)
        return strangers;

    Slice input = view_slice(&reduce->input, evidence->before[reduce->input.buffer], slice);
    Slice partials = view_slice(&reduce->output, evidence->after[reduce->output.buffer], slice);
    uint64_t rank = 0;
    for (uint64_t i = 0; i < reduce->output.length; i++) {
        rank = type_rank(partials.type, slice_at(&partials, i));
        g_hash_table_add(strangers, g_memdup2(&rank, sizeof rank));
    }
    rank = type_rank(partials.type, fold_start(reduce->op, partials.type).bits);
    g_hash_table_remove(strangers, &rank);
    for (uint64_t i = 0; i < reduce->input.length && g_hash_table_size(strangers); i++) {
        rank = type_rank(input.type, slice_at(&input, i));
        g_hash_table_remove(strangers, &rank);
    }
    return strangers;
}

/* Which group gets which element is the kernel's affair, so a single partial is wrong only if no
 * sharing out could give it. */
static Fold fold_partials(const Reduce *reduce, uint64_t slice, Mismatches *wrong)
{
    const View *output = &reduce->output;
    Slice partials = view_slice(output, wrong->evidence->after[output->buffer], slice);
    g_autoptr(GHashTable) strangers = find_strangers(reduce, wrong->evidence, slice);
    Fold fold = fold_start(reduce->op, output->type);
    const uint64_t identity = fold.bits;
    uint64_t with_input = 0;

    for (uint64_t i = 0; i < output->length; i++) {
        uint64_t bits = slice_at(&partials, i);
        uint64_t rank = type_rank(output->type, bits);
        if (poison_is_float(output->type, bits))
            mismatches_add_text(wrong, slice, i, "a partial result");
        else if (g_hash_table_contains(strangers, &rank))
            mismatches_add_text(wrong, slice, i, "one of the inputs or the identity");
        else if (rank != type_rank(output->type, identity) && ++with_input > reduce->input.length)
            mismatches_add(wrong, slice, i, identity, "a group without input gives the identity");
        fold_add(&fold, output->type, bits);
    }
    return fold;
}

static void report_total(const Reduce *reduce, const Evidence *evidence, uint64_t slice,
                         const Fold *wanted, const Fold *got, Outcome *outcome)
{
    const View *output = &reduce->output;
    const uint64_t shown = 8;
    Slice partials = view_slice(output, evidence->after[output->buffer], slice);
    g_autofree char *wanted_text = type_format(output->type, fold_result(wanted));
    g_autofree char *got_text = type_format(output->type, fold_result(got));
    g_autofree char *remark = fold_remark(wanted, fold_result(got));
    g_autoptr(GString) detail = g_string_new(NULL);

    if (output->slices > 1)
        g_string_printf(detail, "slice %" PRIu64 ": ", slice);
    g_string_append_printf(detail, "expected %s, got %s%s%s", wanted_text, got_text,
                           remark ? "; " : "", remark ? remark : "");
    for (uint64_t i = 0; i < MIN(output->length, shown); i++) {
        uint64_t index = partials.start + i * partials.stride;
        uint64_t bits = slice_at(&partials, i);
        bool unwritten = bits == poison_at(output->type, output->buffer, index);
        g_autofree char *text = type_format(output->type, bits);
        g_string_append_printf(detail, "\n%s[%" PRIu64 "] is %s%s", view_name(evidence, output),
                               index, text, unwritten ? "; never written" : "");
    }
    Finding *finding = outcome_add(outcome, KIND_MISMATCH, "'%s' does not fold to the %s of '%s'",
                                   view_name(evidence, output), op_names[reduce->op],
                                   view_name(evidence, &reduce->input));
    finding->detail = g_strdup(detail->str);
}

static void judge(const void *settings, const Evidence *evidence, Outcome *outcome)
{
    const Reduce *reduce = settings;
    Mismatches wrong = mismatches_of(evidence, &reduce->output);

    for (uint64_t slice = 0; slice < reduce->input.slices; slice++) {
        Fold wanted = fold_input(reduce, evidence, slice);
        if (!fold_can_judge(&wanted, outcome))
            break;
        if (!reduce->partial) {
            judge_result(reduce, &wanted, slice, &wrong);
            continue;
        }
        Fold got = fold_partials(reduce, slice, &wrong);
        if (wrong.count == 0 && !fold_agrees(&wanted, &got)) {
            report_total(reduce, evidence, slice, &wanted, &got, outcome);
            break;
        }
    }
    g_autofree char *what =
        g_strdup_printf("%s the input's %s", reduce->partial ? "cannot be parts of" : "is not",
                        op_names[reduce->op]);
    mismatches_report(&wrong, outcome, KIND_MISMATCH, what);
}

static void export(const void *settings, Export *out)
{
    const Reduce *reduce = settings;
    export_begin(out, "reduce");
    export_word(out, "op", op_names[reduce->op]);
    export_view(out, "input", &reduce->input);
    export_view(out, "factors", reduce->has_factors ? &reduce->factors : NULL);
    export_view(out, reduce->partial ? "partials" : "result", &reduce->output);
    export_number(out, "slices", reduce->input.slices);
    export_end(out);
}

static const Field fields[] = {
    {"op", &shape_op, "sum, min, max or interval", true},
    {"input", &shape_view, "the elements before the first step", true},
    {"times", &shape_view, "a factor for each, as in a dot product", false},
    {"result", &shape_view, "an element for each slice of the input", false},
    {"partials", &shape_view, "a slice for each, whose elements fold to the result", false},
    {0},
};

const Oracle oracle_reduce = {
    {"reduce", &(const Shape){.fields = fields}, "holds the fold of each slice", false},
    plan,
    judge,
    export,
};

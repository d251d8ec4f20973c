/* `scan`: each output is the fold of the inputs up to it. */
#include "oracles/fold.h"
#include "oracles/mismatches.h"
#include "plan/format.h"

typedef struct {
    View input, output;
    Op op;
    bool exclusive;
} Scan;

static const void *plan(Planner *planner, const Node *node)
{
    const Node *input = node_get(node, "input");
    const Node *output = node_get(node, "output");
    Scan *scan = PLANNER_NEW(planner, Scan, 1);

    scan->input = planner_input(planner, input);
    scan->output = planner_output(planner, output ? output : input);
    scan->op = fold_plan(planner, node_get(node, "op"), scan->input.type, scan->output.type);
    scan->exclusive = planner_flag(planner, node_get(node, "exclusive"), false);
    planner_same_shape(planner, node, &scan->input, &scan->output);
    return scan;
}

static bool judge_slice(const Scan *scan, uint64_t slice, Mismatches *wrong, Outcome *outcome)
{
    const Evidence *evidence = wrong->evidence;
    Slice input = view_slice(&scan->input, evidence->before[scan->input.buffer], slice);
    Slice output = view_slice(&scan->output, evidence->after[scan->output.buffer], slice);
    Fold fold = fold_start(scan->op, output.type);

    for (uint64_t i = 0; i < scan->input.length; i++) {
        if (i > 0 || !scan->exclusive)
            fold_add(&fold, input.type, slice_at(&input, i - scan->exclusive));
        uint64_t got = slice_at(&output, i);
        if (fold_allows(&fold, got))
            continue;
        if (!fold_can_judge(&fold, outcome))
            return false;
        g_autofree char *remark = mismatches_shown(wrong) ? fold_remark(&fold, got) : NULL;
        mismatches_add(wrong, slice, i, fold_result(&fold), remark);
    }
    return fold_can_judge(&fold, outcome);
}

static void judge(const void *settings, const Evidence *evidence, Outcome *outcome)
{
    const Scan *scan = settings;
    Mismatches wrong = mismatches_of(evidence, &scan->output);

    for (uint64_t slice = 0; slice < scan->input.slices; slice++) {
        if (!judge_slice(scan, slice, &wrong, outcome))
            break;
    }
    g_autofree char *what = g_strdup_printf(
        "is not the %s %s scan", scan->exclusive ? "exclusive" : "inclusive", op_names[scan->op]);
    mismatches_report(&wrong, outcome, KIND_MISMATCH, what);
}

static void export(const void *settings, Export *out)
{
    const Scan *scan = settings;
    export_begin(out, "scan");
    export_word(out, "op", op_names[scan->op]);
    export_view(out, "input", &scan->input);
    export_view(out, "output", &scan->output);
    export_flag(out, "exclusive", scan->exclusive);
    export_end(out);
}

static const Field fields[] = {
    {"op", &shape_op, "sum, min, max or interval", true},
    {"input", &shape_view, "the elements before the first step", true},
    {"output", &shape_view, "the result; by default it takes the input's place", false},
    {"exclusive", &shape_expression, "true if output i leaves out input i", false},
    {0},
};

const Oracle oracle_scan = {
    {"scan", &(const Shape){.fields = fields}, "holds the running fold of each slice", false},
    plan,
    judge,
    export,
};

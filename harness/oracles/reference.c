/* `reference`: other kernels, run on the same inputs, leave the same outputs. */
#include "core/poison.h"
#include "oracles/tolerance.h"
#include "plan/format.h"

#include <inttypes.h>

typedef struct {
    size_t count;
    View *got, *wanted;
    Tolerance tolerance;
} Reference;

/* The reference's steps start from the declared names, and their swaps are their own. */
static void plan_script(Planner *planner, const Node *node, Reference *reference)
{
    const Node *outputs = node_get(node, "outputs");
    const Node *source = node_get(node, "source");
    Plan *plan = planner->plan;
    g_autoptr(GArray) saved = g_array_new(FALSE, FALSE, sizeof(Buffer));

    for (guint i = 0; i < plan->buffers->len; i++) {
        Buffer *buffer = plan->buffers->pdata[i];
        g_array_append_val(saved, *buffer);
        buffer->named = buffer;
    }
    /* Never the file of --source, which would then be judged against itself. */
    source = source ? source : group_get(plan->group, "source");
    if (planner_require(planner, source, node, "missing key 'source': the reference's files"))
        planner_script(planner, node_get(node, "steps"), source, &plan->reference);
    for (size_t i = 0; i < reference->count; i++)
        reference->wanted[i] = planner_view(planner, node_item(outputs, i));

    for (guint i = 0; i < plan->buffers->len; i++) {
        Buffer *buffer = plan->buffers->pdata[i];
        if (i < saved->len)
            *buffer = g_array_index(saved, Buffer, i);
        else
            buffer->named = buffer;
    }
}

static const void *plan(Planner *planner, const Node *node)
{
    const Node *outputs = node_get(node, "outputs");
    Reference *reference = PLANNER_NEW(planner, Reference, 1);
    reference->count = node_length(outputs);
    reference->got = PLANNER_NEW(planner, View, reference->count);
    reference->wanted = PLANNER_NEW(planner, View, reference->count);
    reference->tolerance = tolerance_plan(planner, node);

    planner_require(planner, reference->count > 0, outputs, "expected a buffer");
    planner_require(planner, planner->plan->reference.steps->len == 0, node,
                    "a case has one reference; list all of its outputs there");
    for (size_t i = 0; i < reference->count; i++)
        reference->got[i] = planner_output(planner, node_item(outputs, i));
    plan_script(planner, node, reference);
    for (size_t i = 0; i < reference->count; i++)
        planner_same_shape(planner, outputs, &reference->got[i], &reference->wanted[i]);
    return reference;
}

/* Two kernels that both leave poison agree, and prove nothing. An integer can equal its poison by
 * chance, so there it takes the whole view. */
static bool was_written(const Evidence *evidence, const View *view, const void *bytes,
                        Outcome *outcome)
{
    uint64_t unwritten = 0;
    uint64_t first = 0;

    for (uint64_t k = 0; k < view_count(view); k++) {
        uint64_t index = view_index(view, k);
        if (type_load(view->type, bytes, index) != poison_at(view->type, view->buffer, index))
            continue;
        first = unwritten++ ? first : index;
    }
    if (!unwritten || (view->type->kind != TYPE_FLOAT && unwritten < view_count(view)))
        return true;
    outcome_stop(outcome, GAP_ERROR,
                 "the reference never writes %s[%" PRIu64 "]; mend it, or narrow 'outputs'",
                 view_name(evidence, view), first);
    return false;
}

static void judge(const void *settings, const Evidence *evidence, Outcome *outcome)
{
    const Reference *reference = settings;
    void *const *buffers = evidence->reference ? evidence->reference : evidence->before;

    for (size_t i = 0; i < reference->count; i++) {
        const View *wanted = &reference->wanted[i];
        Mismatches wrong = mismatches_of(evidence, &reference->got[i]);
        if (was_written(evidence, wanted, buffers[wanted->buffer], outcome))
            tolerance_compare(&reference->tolerance, wanted, buffers[wanted->buffer], &wrong);
        mismatches_report(&wrong, outcome, KIND_MISMATCH, "differs from the reference's");
    }
}

static void export(const void *settings, Export *out)
{
    const Reference *reference = settings;
    for (size_t i = 0; i < reference->count; i++) {
        export_begin(out, "reference");
        export_view(out, "output", &reference->got[i]);
        export_view(out, "expected", &reference->wanted[i]);
        tolerance_export(&reference->tolerance, out);
        export_end(out);
    }
}

static const Field fields[] = {
    {"steps", &shape_steps, "the reference's steps, which get buffers of their own", true},
    {"outputs", &shape_views, "what to compare", true},
    {"source", &shape_texts, "the reference's kernel files; by default the suite's", false},
    {0},
};

const Oracle oracle_reference = {
    {"reference", &(const Shape){.fields = fields, .more_fields = tolerance_fields},
     "agrees with a kernel that you trust", false},
    plan,
    judge,
    export,
};

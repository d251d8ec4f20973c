#include "plan/checks/oracle.h"

/* The reference's steps start from the declared names, and their swaps are their own. */
static void plan_script(Planner *planner, const Node *node, Comparison *comparisons)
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
    for (size_t i = 0; i < node_length(outputs); i++)
        comparisons[i].wanted = planner_view(planner, node_item(outputs, i));

    for (guint i = 0; i < plan->buffers->len; i++) {
        Buffer *buffer = plan->buffers->pdata[i];
        if (i < saved->len)
            *buffer = g_array_index(saved, Buffer, i);
        else
            buffer->named = buffer;
    }
}

static void plan(Planner *planner, const Node *node)
{
    const Node *outputs = node_get(node, "outputs");
    const Node *steps = node_get(node, "steps");
    size_t count = node_length(outputs);
    Comparison *comparisons = PLANNER_NEW(planner, Comparison, count);

    planner_require(planner, count > 0, outputs, "expected a buffer");
    planner_require(planner, steps->count > 0, steps,
                    "the reference has no steps, so it computes nothing to compare with");
    planner_require(planner, !planner->plan->has_reference, node,
                    "a case has one reference; list all of its outputs there");
    planner->plan->has_reference = true;
    for (size_t i = 0; i < count; i++) {
        comparisons[i].output = planner_output(planner, node_item(outputs, i));
        comparison_plan(planner, node, &comparisons[i]);
    }
    plan_script(planner, node, comparisons);
    for (size_t i = 0; i < count; i++) {
        planner_same_shape(planner, outputs, &comparisons[i].output, &comparisons[i].wanted);
        PLAN_CHECK(planner, judge_reference, Comparison, comparison_members, &comparisons[i]);
    }
}

static const Field fields[] = {
    {"steps", &shape_steps, "the reference's steps, which get buffers of their own", true},
    {"outputs", &shape_views, "what to compare", true},
    {"source", &shape_sources, "the reference's kernel files; by default the suite's", false},
    {0},
};

const Oracle oracle_reference = {{"reference",
                                  &(const Shape){.fields = fields, .more_fields = tolerance_fields},
                                  "agrees with a kernel that you trust", false},
                                 plan};

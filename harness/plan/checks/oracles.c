#include "plan/checks/oracle.h"

#include <string.h>

static const Oracle *const oracles[] = {
    &oracle_sort,      &oracle_scan,   &oracle_reduce,       &oracle_histogram,
    &oracle_unchanged, &oracle_equals, &oracle_same,         &oracle_anything,
    &oracle_reference, &oracle_top_k,  &oracle_reproducible,
};

const Field *oracle_field(size_t index)
{
    return index < G_N_ELEMENTS(oracles) ? &oracles[index]->field : NULL;
}

static void plan_oracle(Planner *planner, const Node *item)
{
    for (size_t i = 0; i < G_N_ELEMENTS(oracles); i++) {
        if (strcmp(oracles[i]->field.name, node_key(item, 0)->text) == 0)
            oracles[i]->plan(planner, node_value(item, 0));
    }
}

static const Member region_members[] = {MEMBER(Region, view), {0}};

static Region *region_of(Planner *planner, View view)
{
    Region *region = PLANNER_NEW(planner, Region, 1);
    region->view = view;
    return region;
}

/* The other judges know a float's poison by its bits, and an integer of 32 bits or more does not
 * equal its poison by chance. That leaves short integers, and integers under a tolerance. */
static bool could_hide_poison(const Plan *plan, const Check *check, const View *output)
{
    const Buffer *buffer = plan->buffers->pdata[output->buffer];
    const Comparison *comparison = check->members == comparison_members ? check->settings : NULL;
    const Tolerance *tolerance = comparison ? &comparison->tolerance : &(Tolerance){0};

    return output->type->kind != TYPE_FLOAT && check->judge != judge_unchanged &&
           !(comparison && comparison->ignored.type) &&
           (!buffer->fill || view_count(&buffer->layout) < buffer->count) &&
           (output->type->size < 4 || tolerance->absolute > 0 || tolerance->relative > 0 ||
            tolerance->ulps);
}

static void allow_views(Planner *planner, const GArray *views, const Buffer *buffer)
{
    for (guint i = 0; i < views->len; i++) {
        View view = g_array_index(views, View, i);
        if (view.buffer == buffer->index)
            PLAN_CHECK(planner, allow_change, Region, region_members, region_of(planner, view));
    }
}

static void plan_untouched(Planner *planner, const Buffer *buffer)
{
    allow_views(planner, planner->plan->outputs, buffer);
    allow_views(planner, planner->plan->unjudged, buffer);

    /* Assigning a whole struct may change its padding. */
    for (const StructMember *member = buffer->members; member && member->name; member++) {
        if (!*member->name)
            PLAN_CHECK(planner, allow_change, Region, region_members,
                       region_of(planner, member->view));
    }

    /* A buffer that starts poisoned and that no check reads can only be a workspace. */
    Region *layout = region_of(planner, buffer->layout);
    if (buffer->swapped || (!buffer->fill && !plan_judges(planner->plan, buffer)))
        PLAN_CHECK(planner, allow_change, Region, region_members, layout);
    PLAN_CHECK(planner, judge_untouched, Region, region_members, layout);
}

void planner_checks(Planner *planner)
{
    Plan *plan = planner->plan;
    const Node *list = group_get(plan->group, "check");
    g_autoptr(GArray) doubtful = g_array_new(FALSE, FALSE, sizeof(View));

    for (size_t i = 0; i < node_length(list) && planner_going(planner); i++) {
        guint first = plan->outputs->len;
        plan_oracle(planner, list->items[i]);
        for (guint k = first; k < plan->outputs->len && planner_going(planner); k++) {
            const View *output = &g_array_index(plan->outputs, View, k);
            if (could_hide_poison(plan, plan_check(plan, plan->checks->len - 1), output))
                g_array_append_vals(doubtful, output, 1);
        }
    }
    for (guint i = 0; i < doubtful->len; i++)
        PLAN_CHECK(planner, judge_written, Region, region_members,
                   region_of(planner, g_array_index(doubtful, View, i)));

    /* Without a check, nothing says which buffers are outputs. */
    for (guint i = 0; plan->checks->len && i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (!buffer->scratch)
            plan_untouched(planner, buffer);
    }
}

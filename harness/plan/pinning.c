#include "plan/pinning.h"

#include "plan/checks/oracle.h"
#include "plan/rounding.h"

enum {
    MOST_BYTES = 256 << 20
};

/* Whether its outputs are few enough to be sent about. */
static bool can_be_pinned(const Plan *plan)
{
    uint64_t bytes = 0;
    for (guint i = 0; i < plan->outputs->len; i++)
        bytes += buffer_bytes(plan->buffers->pdata[g_array_index(plan->outputs, View, i).buffer]);
    return bytes > 0 && bytes <= MOST_BYTES;
}

void plan_pin(Plan *plan, const json_t *outputs)
{
    plan->poison = poison_none;
    plan->has_reference = false;
    plan->reference.source = NULL;
    g_array_set_size(plan->reference.steps, 0);
    g_array_set_size(plan->checks, 0);
    g_array_set_size(plan->expected, 0);

    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        const char *text = json_get_text(outputs, buffer->name);
        gsize size = 0;
        char *bytes = text ? arena_keep(&plan->arena, (char *)g_base64_decode(text, &size)) : NULL;
        if (size != buffer_bytes(buffer))
            continue;
        planner_expect(&(Planner){.plan = plan}, view_whole(i, buffer->type, buffer->count),
                       plan_keep_elements(plan, bytes),
                       tolerance_for_rounding(buffer->type, bytes, NULL, buffer->count, 0));
    }
}

json_t *plan_outputs(const Plan *plan, const HostBuffer *after)
{
    json_t *outputs = can_be_pinned(plan) ? json_object() : NULL;

    for (guint i = 0; outputs && i < plan->outputs->len; i++) {
        const HostBuffer *buffer = &after[g_array_index(plan->outputs, View, i).buffer];
        g_autofree char *text = g_base64_encode((const guchar *)buffer->data, buffer->bytes);
        json_set_text(outputs, buffer->name, text);
    }
    return outputs;
}
